import type { MessageInitShape } from "@bufbuild/protobuf";
import type { JSX } from "preact";
import { useState } from "preact/hooks";

import type { SituationSchema } from "../gen/hanabi/v1/advisor_pb";
import type { Move, Variant } from "../gen/hanabi/v1/types_pb";
import { advisor } from "../server/api";
import { newestFirst } from "../table/slots";
import { knownPartners, type Seats } from "../table/words";
import { useLoad } from "../ui/calls";
import { Problem } from "../ui/Problem";
import { useReveal } from "../ui/reveal";
import { MoveCard } from "./MoveCard";
import { Odds } from "./Odds";
import { Readings } from "./Readings";
import { ReasonsLegend } from "./Reasons";

export type Situation = MessageInitShape<typeof SituationSchema>;

const MOVES_SHOWN = 4;

interface AdviceProps {
  variant: Variant;
  seats: Seats;
  situation: Situation;
  /** Whether the situation's seat is to move. */
  due: boolean;
  onMove?: (move: Move) => void;
}

/** Ranked moves and the own cards' odds. Nothing is shown, or asked for, until the player wants it. */
export function Advice({ variant, seats, situation, due, onMove }: AdviceProps): JSX.Element {
  const [wanted, setWanted] = useState(false);
  const [all, setAll] = useState(false);
  const request = { situation, partners: knownPartners(seats), newestFirst: newestFirst() };
  const {
    value: advice,
    error,
    reload,
  } = useLoad(`${wanted && due} ${situation.turn} ${request.newestFirst}`, async (signal) =>
    wanted && due ? advisor.recommend(request, { signal }) : undefined,
  );
  const best = useReveal<HTMLElement>(advice, ".move");
  const toggle = (): void => {
    setWanted(!wanted);
    if (!wanted && due) best.expect();
  };
  return (
    <section class="panel" aria-label="Advice" ref={best.within}>
      <h2>
        Advice{" "}
        <button aria-pressed={wanted} onClick={toggle}>
          {wanted ? "Hide advice" : "Show advice"}
        </button>
      </h2>
      {wanted && !advice && !error && <p class="muted">{due ? "Thinking…" : "Advice comes on your turn."}</p>}
      <Problem error={error} onRetry={reload} />
      {advice && (
        <>
          {advice.moves.slice(0, all ? undefined : MOVES_SHOWN).map((ranked, place) => (
            <MoveCard
              key={`${advice.turn} ${place}`}
              ranked={ranked}
              seats={seats}
              open={place === 0}
              label={`${place + 1}.`}
              onMove={onMove}
            />
          ))}
          {advice.moves.length > MOVES_SHOWN && (
            <button class="quiet" onClick={() => setAll(!all)}>
              {all ? "Only the best moves" : `All ${advice.moves.length} moves`}
            </button>
          )}
          <p class="caption">The figures are the final score that each move can expect, and its standard error.</p>
          <ReasonsLegend />
          <Readings seats={seats} partners={advice.partners} />
          <h3>What your cards may be</h3>
          <Odds variant={variant} cards={advice.cards} />
        </>
      )}
    </section>
  );
}
