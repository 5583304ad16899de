import type { JSX } from "preact";

import type { Card, Variant } from "../gen/hanabi/v1/types_pb";
import { RANKS, SHAPES } from "./words";

interface FaceProps {
  variant: Variant;
  suit?: number;
  rank?: number;
  /** A card back, which shows only what clues have settled. */
  back?: boolean;
}

export function Face({ variant, suit, rank, back }: FaceProps): JSX.Element {
  const letter = suit === undefined ? "" : variant.suits[suit].letter;
  return (
    <span class={`face suit-${letter} ${back ? "back" : ""} ${rank === 0 ? "empty" : ""}`} aria-hidden="true">
      <span class="corner">{letter}</span>
      <span class="rank">{rank === 0 ? "" : (rank ?? "?")}</span>
      <span class="shape">{SHAPES[letter]}</span>
    </span>
  );
}

export function Back({ variant, card }: { variant: Variant; card: Card }): JSX.Element {
  const only = (open: number[]): number | undefined => (open.length === 1 ? open[0] : undefined);
  return <Face variant={variant} suit={only(card.possibleSuits)} rank={only(card.possibleRanks)} back />;
}

/** The suits and ranks that clues leave open; the others are struck out. */
export function Clues({ variant, card }: { variant: Variant; card: Card }): JSX.Element {
  return (
    <span class="clues" aria-hidden="true">
      <span>
        {variant.suits.map(({ letter }, suit) =>
          card.possibleSuits.includes(suit) ? <b class={`suit-${letter}`}>{letter}</b> : <s>{letter}</s>,
        )}
      </span>
      <span>{RANKS.map((rank) => (card.possibleRanks.includes(rank) ? <b>{rank}</b> : <s>{rank}</s>))}</span>
    </span>
  );
}

export function Chip({ variant, suit, rank }: { variant: Variant; suit: number; rank: number }): JSX.Element {
  const { letter, name } = variant.suits[suit];
  return (
    <span class={`chip suit-${letter}`} role="img" aria-label={`${name} ${rank}`}>
      {letter}
      {rank}
    </span>
  );
}
