import type { JSX } from "preact";

import { MoveVerdict, type ReviewedMove, Winnability } from "../gen/hanabi/v1/advisor_pb";
import { eventWords } from "../table/words";
import { fixed } from "../ui/format";
import type { GameRecord } from "./record";
import { ScorePlot } from "./ScorePlot";

const COSTLIEST_SHOWN = 5;
/** A smaller cost would be written as 0.0. */
const LEAST_COST = 0.05;
const DECKS: Partial<Record<Winnability, string>> = {
  [Winnability.WINNABLE]: "A team that saw every card could have completed every stack from this deck.",
  [Winnability.NOT_WINNABLE]: "Not even a team that saw every card could have completed every stack from this deck.",
  [Winnability.UNDECIDED]: "The solver could not tell whether this deck allows every stack to be completed.",
};

interface OverviewProps {
  record: GameRecord;
  moves: ReviewedMove[];
  turn: number;
  onTurn(turn: number): void;
}

/** The whole game at a glance: the expected score, and the moves that cost most. */
export function Overview({ record, moves, turn, onTurn }: OverviewProps): JSX.Element {
  const { variant, tables, losses, turnsToJudge, winnability } = record;
  const judging = moves.length < turnsToJudge.length;
  const mistakes = moves
    .filter(({ verdict }) => verdict === MoveVerdict.MISTAKE)
    .sort((a, b) => (b.cost ?? 0) - (a.cost ?? 0))
    .slice(0, COSTLIEST_SHOWN);
  const uncharged = moves.filter(({ verdict }) => verdict === MoveVerdict.UNMEASURED).map((move) => move.turn);
  const { events } = tables[tables.length - 1];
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
      <ScorePlot record={record} moves={moves} turn={turn} onTurn={onTurn} />
      {DECKS[winnability] && <p class="caption">{DECKS[winnability]}</p>}
      <h3>Costliest moves{judging && ", so far"}</h3>
      {mistakes.length === 0 && <p class="muted">{judging ? "None yet." : "The adviser found no clear mistake."}</p>}
      {mistakes.map(({ turn: at, cost = 0, proof }) => (
        <button class="costly" aria-pressed={at === turn} onClick={() => onTurn(at)}>
          <span>
            Turn {at}: {eventWords({ variant, seats: record, events }, at)}
          </span>
          <span class="mistake nowrap">
            {cost > LEAST_COST && <div>−{fixed(cost, 1)} points</div>}
            {proof && <div>proved error</div>}
          </span>
        </button>
      ))}
      {mistakes.some(({ proof }) => proof) && (
        <p class="caption">
          A proved error plays a card known not to play, or discards one known to be critical or playable. It is listed
          even if it costs nothing, and a convention may call for it as a signal.
        </p>
      )}
      {uncharged.length > 0 && (
        <p class="caption">
          The adviser could not measure the cost of {uncharged.length === 1 ? "turn" : "turns"}{" "}
          {uncharged.sort((a, b) => a - b).join(", ")}, and charged nothing.
        </p>
      )}
      {losses.length > 0 && <h3>Lives and last copies that were lost</h3>}
      {losses.map(({ turn: at, text }) => (
        <button class="costly" aria-pressed={at === turn} onClick={() => onTurn(at)}>
          Turn {at}: {text}
        </button>
      ))}
    </section>
  );
}
