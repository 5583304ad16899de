// How the reader numbers a hand. In the protocol, slot 1 is always the oldest card.
import type { JSX } from "preact";

import { redraw } from "../route";
import { stored } from "../storage";

const saved = stored("localStorage", "hanabi.v1.newestFirst", false);
// Read once, so that no other tab turns a hand round under the finger.
let isNewestFirst = saved.get();

export function newestFirst(): boolean {
  return isNewestFirst;
}

/** The reader's number for a slot of a hand with `held` cards. */
export function slotNumber(slot: number, held: number): number {
  return isNewestFirst ? held + 1 - slot : slot;
}

/** Something for each card of a hand, from the reader's slot 1 on. */
export function inSlotOrder<T>(cards: T[]): T[] {
  return isNewestFirst ? cards.toReversed() : cards;
}

export function SlotOrder(): JSX.Element {
  const change = (to: boolean): void => {
    saved.set((isNewestFirst = to));
    redraw();
  };
  return (
    <label class="setting">
      <input type="checkbox" checked={isNewestFirst} onChange={(e) => change(e.currentTarget.checked)} /> Slot 1 is the
      newest card, as on hanab.live
    </label>
  );
}
