import type { JSX } from "preact";

import type { Card, Variant } from "../gen/hanabi/v1/types_pb";
import { type Block, openBlocks, RANKS } from "../variants/identities";
import { lookOf } from "../variants/looks";

interface FaceProps {
  suits: { name: string; letter: string }[];
  suit?: number;
  rank?: number;
  /** A card back, which shows only what clues have settled. */
  back?: boolean;
}

export function Face({ suits, suit, rank, back }: FaceProps): JSX.Element {
  const look = suit === undefined ? undefined : lookOf(suits, suit);
  return (
    <span class={`face ${back ? "back" : ""} ${rank === 0 ? "empty" : ""}`} style={look?.style} aria-hidden="true">
      <span class="corner">{suit !== undefined && suits[suit].letter}</span>
      <span class="rank">{rank === 0 ? "" : (rank ?? "?")}</span>
      <span class="shape">{look?.shape}</span>
    </span>
  );
}

export function Back({ variant, card }: { variant: Variant; card: Card }): JSX.Element {
  const blocks = openBlocks(variant, card);
  const only = (aspect: keyof Block): number | undefined => {
    const open = blocks.flatMap((block) => block[aspect]);
    return open.length === 1 ? open[0] : undefined;
  };
  return <Face suits={variant.suits} suit={only("suits")} rank={only("ranks")} back />;
}

/** What clues leave open: suits over ranks with the rest struck out or, where suits differ in their ranks, a line each. */
export function Clues({ variant, card }: { variant: Variant; card: Card }): JSX.Element {
  const blocks = openBlocks(variant, card);
  const letter = (suit: number): JSX.Element => (
    <b style={lookOf(variant.suits, suit).style}>{variant.suits[suit].letter}</b>
  );
  if (blocks.length !== 1) {
    return (
      <span class="clues blocks" aria-hidden="true">
        {blocks.map(({ suits, ranks }) => (
          <span>
            <span>{suits.map(letter)}</span> <b>{ranks.join("")}</b>
          </span>
        ))}
      </span>
    );
  }
  const [{ suits, ranks }] = blocks;
  return (
    <span class="clues" aria-hidden="true">
      <span>{variant.suits.map((known, suit) => (suits.includes(suit) ? letter(suit) : <s>{known.letter}</s>))}</span>
      <span>{RANKS.map((rank) => (ranks.includes(rank) ? <b>{rank}</b> : <s>{rank}</s>))}</span>
    </span>
  );
}

export function Chip({ variant, suit, rank }: { variant: Variant; suit: number; rank: number }): JSX.Element {
  const { letter, name } = variant.suits[suit];
  return (
    <span class="chip" style={lookOf(variant.suits, suit).style} role="img" aria-label={`${name} ${rank}`}>
      <span class="letter">{letter}</span>
      {rank}
    </span>
  );
}
