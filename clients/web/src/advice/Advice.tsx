import type { MessageInitShape } from "@bufbuild/protobuf";
import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { advisor } from "../api";
import { Problem, useLoad } from "../calls";
import type { BelievedOdds, CardOdds, PartnerReadings, SituationSchema } from "../gen/hanabi/v1/advisor_pb";
import type { Move, Variant } from "../gen/hanabi/v1/types_pb";
import { Chip } from "../table/Cards";
import { percent, seatLetter } from "../table/words";
import { MoveCard } from "./Moves";

export type Situation = MessageInitShape<typeof SituationSchema>;

const MOVES_SHOWN = 4;
const IDENTITIES_SHOWN = 3;
const READINGS_SHOWN = 2;

export function Odds({ variant, cards }: { variant: Variant; cards: (CardOdds | BelievedOdds)[] }): JSX.Element {
  return (
    <table class="odds">
      <thead>
        <tr>
          <th>Slot</th>
          <th>Plays</th>
          <th>Trash</th>
          <th>Critical</th>
          <th>Likeliest</th>
        </tr>
      </thead>
      <tbody>
        {cards.map(({ playable = 0, trash = 0, critical = 0, identities }, index) => (
          <tr>
            <th scope="row">{index + 1}</th>
            {[playable, trash, critical].map((share) => (
              <td class={share === 0 ? "muted" : ""}>{percent(share)}</td>
            ))}
            <td>
              {identities.slice(0, IDENTITIES_SHOWN).map(({ identity, probability }) => (
                <span class="likely">
                  <Chip variant={variant} suit={identity?.suit ?? 0} rank={identity?.rank ?? 0} />
                  {percent(probability)}
                </span>
              ))}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Readings({ partner: { seat = 0, readings } }: { partner: PartnerReadings }): JSX.Element {
  return (
    <>
      <h3>How seat {seatLetter(seat)} is read</h3>
      {readings.slice(0, READINGS_SHOWN).map(({ probability, text }) => (
        <p>
          <b>{percent(probability)}</b> {text}
        </p>
      ))}
    </>
  );
}

interface AdviceProps {
  variant: Variant;
  situation: Situation;
  /** Whether the situation's seat is to move. */
  due: boolean;
  onMove?: (move: Move) => void;
}

/** Ranked moves and the own cards' odds. Nothing is shown, or asked for, until the player wants it. */
export function Advice({ variant, situation, due, onMove }: AdviceProps): JSX.Element {
  const [wanted, setWanted] = useState(false);
  const [all, setAll] = useState(false);
  const { value: advice, error } = useLoad(`${wanted && due} ${situation.turn}`, async (signal) =>
    wanted && due ? advisor.recommend({ situation }, { signal }) : undefined,
  );
  return (
    <section class="panel" aria-label="Advice">
      <h2>
        Advice{" "}
        <button aria-pressed={wanted} onClick={() => setWanted(!wanted)}>
          {wanted ? "Hide advice" : "Show advice"}
        </button>
      </h2>
      {wanted && !advice && !error && <p class="muted">{due ? "Thinking…" : "Advice comes on this seat's turn."}</p>}
      <Problem error={error} />
      {advice && (
        <>
          {advice.moves.slice(0, all ? undefined : MOVES_SHOWN).map((ranked, place) => (
            <MoveCard
              key={`${advice.turn} ${place}`}
              ranked={ranked}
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
          <h3>This hand's odds, by counting</h3>
          <Odds variant={variant} cards={advice.cards} />
          {advice.partners.map((partner) => (
            <Readings partner={partner} />
          ))}
          <h3>This hand's odds, believed from those readings</h3>
          <Odds variant={variant} cards={advice.cards.flatMap((card) => card.believed ?? [])} />
        </>
      )}
    </section>
  );
}
