import type { JSX } from "preact";
import { useRef } from "preact/hooks";

import { Knowledge } from "../advice/Knowledge";
import { MoveVerdict, type TurnProgress } from "../gen/hanabi/v1/advisor_pb";
import { start, USUAL_PARTNER } from "../play/start";
import { setQuery } from "../route";
import { BotNote, Log } from "../table/Log";
import { SlotOrder } from "../table/slots";
import { Table } from "../table/Table";
import { eventWords, moveWords, resultWords, seatLetter, seatName } from "../table/words";
import { useAction } from "../ui/calls";
import { fixed, signed } from "../ui/format";
import { Problem } from "../ui/Problem";
import { ClueDue } from "../variants/ClueDue";
import { VariantRules } from "../variants/VariantRules";
import { Judgement, verdictWords } from "./Judgement";
import { Overview } from "./Overview";
import { type GameRecord, situationOf } from "./record";
import { useJudgements } from "./useJudgements";

function Stepper({ turn, last, onTurn }: { turn: number; last: number; onTurn(turn: number): void }): JSX.Element {
  return (
    <div class="row">
      <button aria-label="Previous turn" onClick={() => onTurn(turn - 1)}>
        ◀
      </button>
      <input
        type="range"
        aria-label="Turn"
        min={1}
        max={last}
        value={turn}
        onInput={(e) => onTurn(e.currentTarget.valueAsNumber)}
      />
      <button aria-label="Next turn" onClick={() => onTurn(turn + 1)}>
        ▶
      </button>
    </div>
  );
}

/** The figures that players on hanab.live follow. */
function Outlook({ progress: { bestScore, pace, efficiency } }: { progress: TurnProgress }): JSX.Element | null {
  if (pace === undefined) return null;
  return (
    <details class="caption outlook">
      <summary>
        Reachable <b>{bestScore}</b> · pace <b>{signed(pace, 0)}</b>
        {efficiency !== undefined && (
          <>
            {" "}
            · efficiency <b>{fixed(efficiency, 2)}</b>
          </>
        )}
      </summary>
      The first is the best score that the discards and the turns left allow. Pace is the discards that the team can
      still afford. Efficiency is the cards played or usefully touched, for each clue or misplay.
    </details>
  );
}

/** Steps through a game. The turn and the point of view are in the address, as `turn` and `seat`. */
export function Replay({ record, query }: { record: GameRecord; query: URLSearchParams }): JSX.Element {
  const { text, variant, tables, names, result, turnsToJudge, canPlayOn, earlier = [], notes, abandonment } = record;
  const within = (turn: number): number => Math.min(tables.length, Math.max(1, Math.trunc(turn) || 1));
  const turn = query.get("turn") === "last" ? tables.length : within(Number(query.get("turn") ?? record.turn));
  const go = (to: number): void => setQuery({ turn: within(to) });
  const [status, aside] = [useRef<HTMLDivElement>(null), useRef<HTMLElement>(null)];
  // On a phone, the list of mistakes is a screen or more below the table.
  const show = (to: number): void => {
    go(to);
    status.current?.scrollIntoView({ block: "nearest" });
  };
  const showReasons = (): void => aside.current?.querySelector('[aria-label="Judgement"]')?.scrollIntoView();
  const [seen, allEvents] = [tables[turn - 1], tables[tables.length - 1].events];
  const view = query.get("seat") ?? "all";
  const seat = view === "mover" ? seen.toMove : [...names.keys()].find((index) => seatLetter(index) === view);

  const { moves, error, retry } = useJudgements(record, turn);
  const judged = moves.find((move) => move.turn === turn);
  const forking = useAction(`${turn} ${seat}`);
  const own = seat ?? seen.toMove ?? 0;
  const playOn = (signal: AbortSignal): Promise<void> =>
    start(
      {
        seats: names.map((name, index) => (index === own ? { name } : { agent: USUAL_PARTNER })),
        cards: { case: "fork", value: { source: { case: "fileText", value: text }, turn } },
      },
      signal,
      [...earlier, { names, lastTurn: turn }].map((past) => ({ ...past, lastTurn: Math.min(past.lastTurn, turn - 1) })),
    );

  const table = { variant, seats: { names, earlier }, seen, events: allEvents.slice(0, turn), seat };
  const coming = eventWords({ ...table, events: allEvents }, turn);
  const better = judged?.verdict === MoveVerdict.MISTAKE ? judged.best?.text : undefined;
  const progress = record.progress.find((after) => after.turn === turn - 1);
  return (
    <div class="columns">
      <div>
        <div class="status replay" ref={status}>
          <Stepper turn={turn} last={tables.length} onTurn={go} />
          <div class="row">
            <select aria-label="Seen from" value={view} onChange={(e) => setQuery({ seat: e.currentTarget.value })}>
              <option value="all">See every hand</option>
              <option value="mover">See as whoever moves</option>
              {names.map((_, index) => (
                <option value={seatLetter(index)}>See as {seatName(table.seats, index)}</option>
              ))}
            </select>
            {canPlayOn && seen.toMove !== undefined && (
              <button disabled={forking.busy} onClick={() => forking.run(playOn)}>
                Play on from here as {seatName(table.seats, own)}
              </button>
            )}
          </div>
          <h1 aria-live="polite">
            {coming
              ? `Turn ${turn}: ${coming}`
              : result
                ? resultWords(result, table.seats, abandonment)
                : "The record ends here."}
          </h1>
          {seen.toMove !== undefined && <ClueDue {...table} />}
          <BotNote text={notes.get(turn)} />
          {coming && (
            <p class="caption">
              {judged && verdictWords(judged)} {better && `Better: ${moveWords(table.seats, better) ?? better}. `}
              The table is as it stood before this move.{" "}
              {judged && (
                <button class="quiet" onClick={showReasons}>
                  Why?
                </button>
              )}
            </p>
          )}
        </div>
        <Problem error={forking.error} />
        <Problem error={error} onRetry={retry} />
        <Table {...table}>{progress && <Outlook progress={progress} />}</Table>
      </div>
      <aside ref={aside}>
        <Overview record={record} moves={moves} turn={turn} onTurn={show} />
        {coming && <Judgement key={turn} {...table} move={judged} judgeable={turnsToJudge.includes(turn)} />}
        <Knowledge {...table} situation={situationOf(text, turn)} />
        <Log {...table} notes={notes} />
        <section class="panel">
          <h2>Variant: {variant.id}</h2>
          <VariantRules variant={variant} />
          <SlotOrder />
        </section>
      </aside>
    </div>
  );
}
