import type { JSX } from "preact";

import { type Reason, ReasonKind } from "../gen/hanabi/v1/advisor_pb";
import { moveWords, type Seats } from "../table/words";
import { Prose } from "../ui/Prose";

const KINDS = [
  {
    kind: ReasonKind.KNOWN,
    name: "known",
    mark: "✓",
    meaning: "Follows from the rules, the clues and the cards in sight. It is never wrong.",
  },
  {
    kind: ReasonKind.PROBABLE,
    name: "probable",
    mark: "%",
    meaning: "Follows from counting the cards that could be there.",
  },
  {
    kind: ReasonKind.BELIEVED,
    name: "believed",
    mark: "≈",
    meaning: "Follows from a convention, or from how a partner seems to play. It may be wrong.",
  },
];

interface ReasonsProps {
  reasons: Pick<Reason, "kind" | "text" | "formula" | "against">[];
  seats?: Seats;
}

export function Reasons({ reasons, seats }: ReasonsProps): JSX.Element {
  return (
    <ul class="reasons">
      {reasons.map(({ kind, text, formula, against }) => {
        const { name, mark } = KINDS.find((known) => known.kind === kind) ?? { name: "other", mark: "·" };
        return (
          <li title={formula}>
            <span class={`badge ${name}`}>
              <span aria-hidden="true">{mark} </span>
              {name}
            </span>{" "}
            {against && <b>Against: </b>}
            <Prose text={text} reword={seats && ((quoted) => moveWords(seats, quoted))} />
          </li>
        );
      })}
    </ul>
  );
}

export function ReasonKinds(): JSX.Element {
  return <Reasons reasons={KINDS.map(({ kind, meaning }) => ({ kind, text: meaning, formula: "", against: false }))} />;
}

export function ReasonsLegend(): JSX.Element {
  return (
    <details class="legend">
      <summary>What known, probable and believed mean</summary>
      <ReasonKinds />
    </details>
  );
}
