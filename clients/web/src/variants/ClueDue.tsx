import type { JSX } from "preact";

import type { Event, Variant } from "../gen/hanabi/v1/types_pb";

/** In Alternating Clues, the kind that the team's next clue must have. */
export function ClueDue({ variant, events }: { variant: Variant; events: Event[] }): JSX.Element | null {
  if (!variant.alternatingClues) return null;
  const moves = events.map(({ kind }) => (kind.case === "moved" ? kind.value.move?.kind : undefined));
  const last = moves.findLast((move) => move?.case === "clue")?.value.kind.case;
  return (
    <p class="clue-due">
      {last
        ? `The next clue must be a ${last === "colour" ? "rank" : "colour"}.`
        : "The first clue may be a colour or a rank."}
    </p>
  );
}
