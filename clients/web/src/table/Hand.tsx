import type { ComponentChildren, JSX } from "preact";

import type { Card, Variant } from "../gen/hanabi/v1/types_pb";
import { Back, Clues, Face } from "./Cards";
import { inSlotOrder, slotNumber } from "./slots";
import { cardName, clueWords } from "./words";

interface HandProps {
  variant: Variant;
  name: string;
  cards: Card[];
  /** Whether it lies face down. */
  own: boolean;
  toMove: boolean;
  /** The ids of the cards that the last move touched. */
  justTouched: number[];
  /** The id of the table's one card that Tab stops at. */
  tabStop?: number;
  chosen?: number;
  onChoose?: (card: Card) => void;
  children?: ComponentChildren;
}

export function Hand(props: HandProps): JSX.Element {
  const { variant, name, cards, own, toMove, justTouched, tabStop, chosen, onChoose } = props;
  const tile = (card: Card): JSX.Element => {
    const identity = own ? undefined : card.identity;
    const slot = slotNumber(card.slot, cards.length);
    const label = `Slot ${slot}, ${identity ? cardName(variant, identity) : "hidden"}, ${clueWords(variant, card)}`;
    return (
      <button
        key={card.id}
        class={`card ${card.touched ? "touched" : ""} ${justTouched.includes(card.id ?? -1) ? "fresh" : ""}`}
        tabIndex={card.id === tabStop ? 0 : -1}
        aria-label={label}
        title={label}
        aria-pressed={card.id === chosen}
        aria-disabled={!onChoose}
        onClick={() => onChoose?.(card)}
      >
        <span class="slot">
          {slot}
          {card.touched && <span class="clued"> · clued</span>}
        </span>
        {identity ? (
          <Face suits={variant.suits} suit={identity.suit} rank={identity.rank} />
        ) : (
          <Back variant={variant} card={card} />
        )}
        <Clues variant={variant} card={card} />
      </button>
    );
  };
  return (
    <section class={`hand ${toMove ? "to-move" : ""} ${own ? "own" : ""}`} aria-label={`Hand: ${name}`}>
      <h3>
        <span class="name">{name}</span>
        {toMove && <span class="badge turn">to move</span>}
      </h3>
      <div class="cards">{inSlotOrder(cards).map(tile)}</div>
      {props.children}
    </section>
  );
}
