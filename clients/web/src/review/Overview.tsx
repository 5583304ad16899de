import type { JSX } from "preact";

import { MoveVerdict, type ReviewedMove } from "../gen/hanabi/v1/advisor_pb";
import { seatName } from "../table/words";
import { fixed } from "../ui/format";
import { maxScore } from "../variants/identities";
import type { GameRecord } from "./record";
import { ScorePlot } from "./ScorePlot";

const COSTLIEST_SHOWN = 5;

interface OverviewProps {
  record: GameRecord;
  moves: ReviewedMove[];
  turn: number;
  onTurn(turn: number): void;
}

/** The whole game at a glance: the expected score, and the moves that cost most. */
export function Overview({ record, moves, turn, onTurn }: OverviewProps): JSX.Element {
  const { variant, tables, turnsToJudge } = record;
  const judging = moves.length < turnsToJudge.length;
  const mistakes = moves
    .filter(({ verdict }) => verdict === MoveVerdict.MISTAKE)
    .sort((a, b) => (b.cost ?? 0) - (a.cost ?? 0));
  return (
    <section class="panel" aria-label="Expected score" aria-busy={judging}>
      <h2>
        Expected score
        {judging && (
          <small class="muted">
            judged {moves.length} of {turnsToJudge.length}…
          </small>
        )}
      </h2>
      <ScorePlot moves={moves} turns={tables.length} turn={turn} maxScore={maxScore(variant)} onTurn={onTurn} />
      <h3>Costliest moves{judging && ", so far"}</h3>
      {mistakes.length === 0 && <p class="muted">{judging ? "None yet." : "The adviser found no clear mistake."}</p>}
      {mistakes.slice(0, COSTLIEST_SHOWN).map(({ turn: at, seat = 0, played, cost, proof }) => (
        <button class="costly" aria-pressed={at === turn} onClick={() => onTurn(at)}>
          <span>
            Turn {at}, {seatName(record, seat)}: {played?.text}
          </span>
          <span class="mistake nowrap">
            {proof && "proved "}
            {cost !== undefined && `−${fixed(cost, 1)}`}
          </span>
        </button>
      ))}
    </section>
  );
}
