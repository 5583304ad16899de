import type { JSX, TargetedMouseEvent } from "preact";

import { MoveVerdict, type ReviewedMove } from "../gen/hanabi/v1/advisor_pb";
import { seatName } from "../table/words";
import { maxScore } from "../variants/identities";
import type { GameRecord } from "./record";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [380, 150, 26, 8, 10, 20];
const SEAT_COLOURS = ["#ffc857", "#7fd4ff", "#6ee7a0", "#e2b8ff", "#eef1ff", "#c8935f"];

interface PlotProps {
  record: GameRecord;
  moves: ReviewedMove[];
  turn: number;
  onTurn(turn: number): void;
}

/** The final score that each mover could expect after its move. Seats see different cards, so each has its own line. */
export function ScorePlot({ record, moves, turn, onTurn }: PlotProps): JSX.Element {
  const [turns, full] = [record.tables.length, maxScore(record.variant)];
  const points = moves.flatMap(({ turn: at, seat = 0, played, verdict }) =>
    played?.expectedScore === undefined
      ? []
      : [{ at, seat, score: played.expectedScore, mistake: verdict === MoveVerdict.MISTAKE }],
  );
  // Each figure is of the table after its move. The last is only the score, if the rules ended the game there.
  const ceiling = record.progress.flatMap(({ turn: at, bestScore = 0, pace }) =>
    pace === undefined ? [] : [{ at: at + 1, score: bestScore }],
  );
  const floor = Math.min(full - 5, ...[...points, ...ceiling].map(({ score }) => 5 * Math.floor(score / 5)));
  const perTurn = (WIDTH - LEFT - RIGHT) / Math.max(1, turns - 1);
  const x = (at: number): number => LEFT + (at - 1) * perTurn;
  const y = (score: number): number => TOP + ((full - score) / (full - floor)) * (HEIGHT - TOP - BOTTOM);
  const steps = (from: number, to: number, by: number): number[] =>
    Array.from({ length: Math.floor((to - from) / by) + 1 }, (_, step) => from + step * by);
  const pick = (event: TargetedMouseEvent<SVGSVGElement>): void => {
    const box = event.currentTarget.getBoundingClientRect();
    onTurn(1 + Math.round((((event.clientX - box.left) / box.width) * WIDTH - LEFT) / perTurn));
  };
  // A point is joined only to its seat's turn before, so a turn that is not judged leaves a gap.
  const mark = ({ at, seat, score }: (typeof points)[number]): JSX.Element => {
    const before = points.find((point) => point.at === at - record.names.length);
    return (
      <g class="estimate" style={{ color: SEAT_COLOURS[seat] }}>
        {before && <line x1={x(before.at)} y1={y(before.score)} x2={x(at)} y2={y(score)} />}
        <circle cx={x(at)} cy={y(score)} r={1.8} />
      </g>
    );
  };
  const plot = (
    <svg
      class="plot"
      viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
      role="img"
      aria-label="Expected final score by turn"
      onClick={pick}
    >
      {steps(floor, full, full - floor > 5 ? 5 : 1).map((score) => (
        <g>
          <line class="grid" x1={LEFT} x2={WIDTH - RIGHT} y1={y(score)} y2={y(score)} />
          <text x={LEFT - 5} y={y(score) + 4} text-anchor="end">
            {score}
          </text>
        </g>
      ))}
      {steps(10, turns, 10).map((at) => (
        <text x={x(at)} y={HEIGHT - 4} text-anchor="middle">
          {at}
        </text>
      ))}
      <path
        class="ceiling"
        d={`M${x(1)} ${y(full)}${ceiling.map(({ at, score }) => `H${x(at)}V${y(score)}`).join("")}`}
      />
      <line class="cursor" x1={x(turn)} x2={x(turn)} y1={TOP} y2={HEIGHT - BOTTOM} />
      {points.map(mark)}
      {points
        .filter(({ mistake }) => mistake)
        .map(({ at, score }) => (
          <path class="cross" d={`M${x(at) - 4} ${y(score) - 4}l8 8m0 -8l-8 8`} />
        ))}
    </svg>
  );
  return (
    <>
      {plot}
      <p class="caption">
        {record.names.map((_, seat) => (
          <span class="line-name" style={{ color: SEAT_COLOURS[seat] }}>
            ━ {seatName(record, seat)}
          </span>
        ))}
        <span class="line-name">┅ Best score still reachable</span>
      </p>
      <p class="caption">
        Each solid line is the final score that one player could expect after their moves. They see different cards, so
        the lines may differ. A cross marks a mistake, and a gap a turn with no estimate yet.
      </p>
    </>
  );
}
