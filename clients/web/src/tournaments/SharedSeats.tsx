import type { JSX } from "preact";

export const SHARED_SEATS =
  "Where seats were not kept apart, one program may have held several of them, and so could have seen its own hand.";

/** Marks a figure whose `sharedSeats` is set. */
export function SharedSeats(): JSX.Element {
  return (
    <small class="shared" title={SHARED_SEATS}>
      seats not kept apart
    </small>
  );
}
