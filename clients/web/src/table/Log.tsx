import type { JSX } from "preact";

import type { Event, Variant } from "../gen/hanabi/v1/types_pb";
import { eventWords, type Seats } from "./words";

interface LogProps {
  variant: Variant;
  seats: Seats;
  events: Event[];
}

function lines({ variant, seats, events }: LogProps): JSX.Element[] {
  return events.flatMap((event) => {
    const { kind, number } = event;
    if (kind.case !== "moved") return [];
    return (
      <li key={number} value={number} class={kind.value.misplayed ? "mistake" : ""}>
        {eventWords(variant, seats, event)}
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
