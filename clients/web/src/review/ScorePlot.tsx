import type { JSX, TargetedMouseEvent } from "preact";

import { MoveVerdict, type ReviewedMove } from "../gen/hanabi/v1/advisor_pb";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [380, 150, 26, 8, 10, 20];

interface PlotProps {
  moves: ReviewedMove[];
  turns: number;
  turn: number;
  maxScore: number;
  onTurn(turn: number): void;
}

/** The final score that each mover could expect after its move. Crosses mark mistakes. */
export function ScorePlot({ moves, turns, turn, maxScore, onTurn }: PlotProps): JSX.Element {
  const points = moves.flatMap(({ turn: at, played, verdict }) =>
    played?.expectedScore === undefined
      ? []
      : [{ at, score: played.expectedScore, mistake: verdict === MoveVerdict.MISTAKE }],
  );
  const floor = Math.min(maxScore - 5, ...points.map(({ score }) => 5 * Math.floor(score / 5)));
  const perTurn = (WIDTH - LEFT - RIGHT) / Math.max(1, turns - 1);
  const x = (at: number): number => LEFT + (at - 1) * perTurn;
  const y = (score: number): number => TOP + ((maxScore - score) / (maxScore - floor)) * (HEIGHT - TOP - BOTTOM);
  const steps = (from: number, to: number, by: number): number[] =>
    Array.from({ length: Math.floor((to - from) / by) + 1 }, (_, step) => from + step * by);
  const pick = (event: TargetedMouseEvent<SVGSVGElement>): void => {
    const box = event.currentTarget.getBoundingClientRect();
    onTurn(1 + Math.round((((event.clientX - box.left) / box.width) * WIDTH - LEFT) / perTurn));
  };
  return (
    <svg
      class="plot"
      viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
      role="img"
      aria-label="Expected final score by turn"
      onClick={pick}
    >
      {steps(floor, maxScore, maxScore - floor > 5 ? 5 : 1).map((score) => (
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
      <line class="cursor" x1={x(turn)} x2={x(turn)} y1={TOP} y2={HEIGHT - BOTTOM} />
      <polyline points={points.map(({ at, score }) => `${x(at)},${y(score)}`).join(" ")} />
      {points
        .filter(({ mistake }) => mistake)
        .map(({ at, score }) => (
          <path d={`M${x(at) - 4} ${y(score) - 4}l8 8m0 -8l-8 8`} />
        ))}
    </svg>
  );
}
