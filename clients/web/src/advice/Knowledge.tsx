import type { JSX } from "preact";
import { useState } from "preact/hooks";

import type { AskResponse } from "../gen/hanabi/v1/advisor_pb";
import type { Observation, Variant } from "../gen/hanabi/v1/types_pb";
import { advisor } from "../server/api";
import { knownPartners, seatName, type Seats } from "../table/words";
import type { Situation } from "./Advice";
import { Claims } from "./Claims";
import { Question } from "./Question";

export interface KnowledgeProps {
  variant: Variant;
  seen: Observation;
  seats: Seats;
  situation: Situation;
  /** The seat that asks; with none, the questions are asked from above. */
  seat?: number;
}

export interface Asking extends KnowledgeProps {
  ask(formula: string, signal: AbortSignal, withGraph?: boolean): Promise<AskResponse>;
  /** Puts a formula in the box, and answers it. */
  onAsk(formula: string): void;
}

/** What each seat knows and believes of its own cards, and any other question. */
export function Knowledge(props: KnowledgeProps): JSX.Element {
  const { seen, seats, situation, seat } = props;
  const [shown, setShown] = useState<number>();
  // Each asking is a new object, so that the same formula can be asked again.
  const [asked, setAsked] = useState({ formula: "" });
  const asking: Asking = {
    ...props,
    ask: (formula, signal, withGraph) =>
      advisor.ask({ situation, seat, formula, withGraph, partners: knownPartners(seats) }, { signal }),
    onAsk: (formula) => setAsked({ formula }),
  };
  return (
    <section class="panel" aria-label="Knowledge">
      <h2>Who knows and believes what</h2>
      <div class="row">
        {seen.hands.map((_, holder) => (
          <button aria-pressed={holder === shown} onClick={() => setShown(holder === shown ? undefined : holder)}>
            {seatName(seats, holder)}
          </button>
        ))}
      </div>
      {shown !== undefined && <Claims {...asking} holder={shown} />}
      <Question {...asking} asked={asked} />
    </section>
  );
}
