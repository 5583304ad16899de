import type { JSX } from "preact";

import { eventWords, type History } from "./words";

interface LogProps extends History {
  /** What bots said of their moves, by turn. */
  notes?: Map<number, string>;
}

export function BotNote({ text }: { text?: string }): JSX.Element | null {
  if (!text) return null;
  return (
    <div class="bot-note">
      The bot noted: <q>{text}</q>
    </div>
  );
}

function lines(props: LogProps): JSX.Element[] {
  const { seats, events, notes } = props;
  return events.flatMap(({ kind }, number) => {
    if (kind.case !== "moved") return [];
    return (
      <li key={number} value={number} class={kind.value.misplayed ? "mistake" : ""}>
        {eventWords(props, number)}
        <BotNote text={notes?.get(number)} />
        {seats.earlier?.some(({ lastTurn }) => lastTurn === number) && (
          <span class="record-end">The last move taken from the record.</span>
        )}
      </li>
    );
  });
}

/** The last round, oldest first. On a player's turn that is their own last move and all since. */
export function LastRound(props: LogProps): JSX.Element {
  return (
    <ol class="last-round" aria-label="Latest moves">
      {lines(props).slice(-props.seats.names.length)}
    </ol>
  );
}

/** The moves so far, newest first. */
export function Log(props: LogProps): JSX.Element {
  const moves = lines(props).reverse();
  return (
    <section class="panel">
      <h2>Moves</h2>
      {moves.length === 0 ? (
        <p class="muted">None yet.</p>
      ) : (
        <ol class="log" tabIndex={0} aria-label="Moves, newest first">
          {moves}
        </ol>
      )}
    </section>
  );
}
