import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { Odds, type Situation } from "../advice/Advice";
import { Knowledge } from "../advice/Knowledge";
import { MoveCard, Reasons } from "../advice/Moves";
import { Problem, useAction, useLoad } from "../calls";
import { MoveVerdict, type ReviewedMove } from "../gen/hanabi/v1/advisor_pb";
import type { Variant } from "../gen/hanabi/v1/types_pb";
import { start } from "../play/start";
import { Log, Table } from "../table/Table";
import { eventWords, resultWords, seatName } from "../table/words";
import { loadRecord, type Recorded, useJudgements } from "./load";
import { ScorePlot } from "./ScorePlot";

const COSTLIEST_SHOWN = 5;
const VERDICTS: Partial<Record<MoveVerdict, string>> = {
  [MoveVerdict.BEST]: "The adviser's own choice.",
  [MoveVerdict.CLOSE]: "About as good as the adviser's choice.",
  [MoveVerdict.UNMEASURED]: "The adviser prefers another move.",
};

function Judgement({ variant, move }: { variant: Variant; move: ReviewedMove }): JSX.Element {
  const { verdict, played, best, cost, costStdError = 0, known, cards, proof, note } = move;
  const price = cost === undefined ? "" : `, which costs ${cost.toFixed(2)} ± ${costStdError.toFixed(2)} points`;
  return (
    <section class="panel" aria-label="Judgement">
      <h2>This move</h2>
      <p class={verdict === MoveVerdict.MISTAKE ? "mistake" : ""}>
        {VERDICTS[verdict] ?? `✕ A mistake${proof ? " under any conventions" : ""}${price}.`} {note}
      </p>
      {proof && <Reasons reasons={[proof]} />}
      {played && <MoveCard ranked={played} label="Made:" open />}
      {best && verdict !== MoveVerdict.BEST && <MoveCard ranked={best} label="Advised:" open />}
      <h3>What the mover knew of its hand</h3>
      <Reasons reasons={known} />
      <Odds variant={variant} cards={cards} />
    </section>
  );
}

function Replay({ record, variant }: { record: Recorded; variant: Variant }): JSX.Element {
  const {
    text,
    outline: { tables, names, result, moves: outlined },
  } = record;
  const [turn, setTurn] = useState(1);
  const [seat, setSeat] = useState<number>();
  const { moves, error } = useJudgements(record);
  const forking = useAction();
  const go = (to: number): void => setTurn(Math.min(tables.length, Math.max(1, to)));
  const [seen, allEvents] = [tables[turn - 1], tables[tables.length - 1].events];
  const events = allEvents.slice(0, turn);
  const coming = allEvents.at(turn) && eventWords(variant, names, allEvents[turn]);
  const judged = [...moves, ...outlined].find((move) => move.turn === turn);
  const mistakes = moves
    .filter(({ verdict }) => verdict === MoveVerdict.MISTAKE)
    .sort((a, b) => (b.cost ?? 0) - (a.cost ?? 0));
  const situation: Situation = { source: { case: "fileText", value: text }, turn };
  const own = seat ?? seen.toMove ?? 0;
  const playOn = (): Promise<void> =>
    start({
      seats: names.map((name, index) => (index === own ? { name } : { agent: "epistemic" })),
      cards: { case: "fork", value: { source: { case: "fileText", value: text }, turn } },
    });
  return (
    <div class="columns">
      <div>
        <div class="status">
          <h1 aria-live="polite">
            {coming ? `Turn ${turn}: ${coming}` : result ? resultWords(result) : "The record ends here."}
          </h1>
          <div class="row stepper">
            <button aria-label="Previous turn" onClick={() => go(turn - 1)}>
              ◀
            </button>
            <input
              type="range"
              aria-label="Turn"
              min={1}
              max={tables.length}
              value={turn}
              onInput={(e) => go(e.currentTarget.valueAsNumber)}
            />
            <button aria-label="Next turn" onClick={() => go(turn + 1)}>
              ▶
            </button>
          </div>
          <div class="row">
            <select
              aria-label="Seen from"
              onChange={(e) => setSeat(e.currentTarget.value ? Number(e.currentTarget.value) : undefined)}
            >
              <option value="">See every hand</option>
              {names.map((_, index) => (
                <option value={index}>See as {seatName(names, index)}</option>
              ))}
            </select>
            {seen.toMove !== undefined && (
              <button disabled={forking.busy} onClick={() => forking.run(playOn)}>
                Play on from here as {seatName(names, own)}
              </button>
            )}
          </div>
        </div>
        <Problem error={forking.error ?? error} />
        <Table variant={variant} seen={seen} names={names} events={events} seat={seat} />
      </div>
      <aside>
        <section class="panel" aria-label="Expected score" aria-busy={moves.length < outlined.length}>
          <h2>
            Expected score{" "}
            {moves.length < outlined.length && (
              <small class="muted">
                judged {moves.length} of {outlined.length}
              </small>
            )}
          </h2>
          <ScorePlot moves={moves} turns={tables.length} turn={turn} maxScore={5 * variant.suits.length} onTurn={go} />
          <div class="row">
            {mistakes.slice(0, COSTLIEST_SHOWN).map(({ turn: at, cost = 0 }) => (
              <button onClick={() => go(at)}>
                ✕ Turn {at}: −{cost.toFixed(1)}
              </button>
            ))}
          </div>
        </section>
        {judged && <Judgement key={turn} variant={variant} move={judged} />}
        <Knowledge variant={variant} seen={seen} names={names} situation={situation} seat={seat} />
        <Log variant={variant} names={names} events={events} />
      </aside>
    </div>
  );
}

export function Review({ source }: { source: string[] }): JSX.Element {
  const { value: record, error } = useLoad(source.join("/"), (signal) => loadRecord(source, signal));
  const variant = record?.outline.tables.at(-1)?.variant;
  if (record && variant) return <Replay record={record} variant={variant} />;
  return (
    <div class="narrow">
      {error ? (
        <>
          <Problem error={error} />
          <a class="button" href="#/review">
            Choose another game
          </a>
        </>
      ) : (
        <p class="muted">Reading the game…</p>
      )}
    </div>
  );
}
