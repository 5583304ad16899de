import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

import type { Card, Move, Observation, Variant } from "../gen/hanabi/v1/types_pb";
import { listed } from "../ui/format";
import { clueName, touches } from "../variants/identities";
import { followArrow } from "./arrows";
import { cardName, seatName, type Seats, slotWords } from "./words";

/** More buttons than these are drawn smaller, as for a rainbow card. */
const FEW_OFFERS = 3;

interface MoveBarProps {
  variant: Variant;
  seen: Observation;
  seats: Seats;
  holder: number;
  card: Card;
  /** A new one each time that a card is chosen, even the same card. */
  choice: object;
  onMove(move: Move): void;
  onCancel(): void;
}

interface Offer {
  move: Move;
  label: string;
  detail?: string;
  /** A clue that touches nothing. No card stands for it, so it is offered with every card. */
  aside?: boolean;
}

function offerOf({ variant, seen, holder, card }: MoveBarProps, move: Move): Offer | undefined {
  const { kind } = move;
  if (kind.case === "clue") {
    if (kind.value.seat !== holder) return undefined;
    const touched = seen.hands[holder].cards.filter(({ identity }) => touches(variant, kind.value, identity));
    if (touched.length > 0 && !touched.includes(card)) return undefined;
    const detail = slotWords(
      touched.map(({ slot }) => slot),
      seen.hands[holder].cards.length,
    );
    return { move, label: `Clue ${clueName(variant, kind.value)}`, detail, aside: touched.length === 0 };
  }
  if (holder !== seen.seat || kind.case === "deckPlay") return undefined;
  return kind.value === card.slot ? { move, label: kind.case === "play" ? "Play" : "Discard" } : undefined;
}

/** Why a move that one would expect is not offered. */
function hindrance({ variant, seen, holder, card }: MoveBarProps, offers: Offer[]): string | undefined {
  if (holder === seen.seat) {
    const discards = offers.some(({ move }) => move.kind.case === "discard");
    return discards ? undefined : "No discard while the team holds every clue token.";
  }
  if (!seen.clueTokens && variant.clueStarved) return "A clue needs a whole token. A discard brings half of one back.";
  if (!seen.clueTokens) return "No clue token is left. A discard brings one back.";
  const touching = variant.clues
    .filter((clue) => touches(variant, clue, card.identity))
    .map((it) => clueName(variant, it));
  if (touching.length === 0) return "No clue touches this card.";
  const legal = offers.map(({ move: { kind } }) => kind.case === "clue" && clueName(variant, kind.value));
  const barred = touching.filter((name) => !legal.includes(name));
  const cause = variant.alternatingClues ? "Colour and rank clues take turns, so there is" : "The rules allow";
  return barred.length > 0 ? `${cause} no clue of ${listed(barred, "or")} on this turn.` : undefined;
}

/** The legal moves for the chosen card. It sticks to the bottom of the screen, and takes the keyboard's focus. */
export function MoveBar(props: MoveBarProps): JSX.Element {
  const { variant, seen, seats, holder, card, choice, onMove, onCancel } = props;
  const bar = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => bar.current?.querySelector("button")?.focus({ preventScroll: true }), [choice]);
  const offers = seen.legalMoves.flatMap((move) => offerOf(props, move) ?? []);
  offers.sort((a, b) => Number(a.aside ?? false) - Number(b.aside ?? false));
  const subject = card.identity
    ? `The ${cardName(variant, card.identity)} of ${seatName(seats, holder)}.`
    : `Your card in ${slotWords([card.slot], seen.hands[holder].cards.length)}.`;
  return (
    <div class="move-bar" role="group" aria-label="Moves for this card" ref={bar}>
      <p>
        {subject} <span class="muted">{hindrance(props, offers)}</span>
      </p>
      <div
        class={`row ${offers.length > FEW_OFFERS ? "many" : ""}`}
        onKeyDown={(e) => followArrow([e.currentTarget], e)}
      >
        {offers.map(({ move, label, detail, aside }) => (
          <button class={aside ? "" : "primary"} onClick={() => onMove(move)}>
            {label} {detail && <small>{detail}</small>}
          </button>
        ))}
        <button class="quiet" onClick={onCancel}>
          Cancel
        </button>
      </div>
    </div>
  );
}
