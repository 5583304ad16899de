import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

import type { Card, Move, Observation, Variant } from "../gen/hanabi/v1/types_pb";
import { clueName, touches } from "../variants/identities";
import { cardName, seatName, type Seats, slotWords } from "./words";

interface MoveBarProps {
  variant: Variant;
  seen: Observation;
  seats: Seats;
  holder: number;
  card: Card;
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
    const detail = slotWords(touched.map(({ slot }) => slot));
    return { move, label: `Clue ${clueName(variant, kind.value)}`, detail, aside: touched.length === 0 };
  }
  if (holder !== seen.seat || kind.case === "deckPlay") return undefined;
  return kind.value === card.slot ? { move, label: kind.case === "play" ? "Play" : "Discard" } : undefined;
}

/** Why a move that one would expect is not offered. */
function hindrance({ variant, seen, holder }: MoveBarProps, offers: Offer[]): string | undefined {
  if (holder === seen.seat) {
    const discards = offers.some(({ move }) => move.kind.case === "discard");
    return discards ? undefined : "No discard while the team holds every clue token.";
  }
  if (!seen.clueTokens && variant.clueStarved) return "A clue needs a whole token. A discard brings half of one back.";
  if (!seen.clueTokens) return "No clue token is left. A discard brings one back.";
  if (variant.alternatingClues) return "Colour and rank clues take turns.";
  return offers.every(({ aside }) => aside) ? "No clue touches this card." : undefined;
}

/** The legal moves for the chosen card. It sticks to the bottom of the screen, and takes the keyboard's focus. */
export function MoveBar(props: MoveBarProps): JSX.Element {
  const { variant, seen, seats, holder, card, onMove, onCancel } = props;
  const bar = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => bar.current?.querySelector("button")?.focus({ preventScroll: true }), [card.id]);
  const offers = seen.legalMoves.flatMap((move) => offerOf(props, move) ?? []);
  offers.sort((a, b) => Number(a.aside ?? false) - Number(b.aside ?? false));
  const subject = card.identity
    ? `The ${cardName(variant, card.identity)} of ${seatName(seats, holder)}.`
    : `Your card in slot ${card.slot}.`;
  return (
    <div class="move-bar" role="group" aria-label="Moves for this card" ref={bar}>
      <p>
        {subject} <span class="muted">{hindrance(props, offers)}</span>
      </p>
      <div class="row">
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
