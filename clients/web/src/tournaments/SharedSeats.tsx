import type { JSX } from "preact";

/** Marks a figure whose `sharedSeats` is set. */
export function SharedSeats(): JSX.Element {
  return (
    <small class="shared" title="One program may have held several seats of a game, and so could have seen its own hand.">
      seats not kept apart
    </small>
  );
}
