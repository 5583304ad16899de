// Sets of identities, which the protocol gives as bit masks, and the clues that touch them.
import type { Card, Clue, Identity, Variant, VariantClue } from "../gen/hanabi/v1/types_pb";

export const RANKS = [1, 2, 3, 4, 5];

/** Every one of these suits with every one of these ranks. */
export interface Block {
  suits: number[];
  ranks: number[];
}

export function includes(identities: number | undefined, suit: number, rank: number): boolean {
  return ((identities ?? 0) & (1 << (RANKS.length * suit + rank - 1))) !== 0;
}

/** What a card's clues leave open. It is one block in most variants, but several after a clue that touches Pink. */
export function openBlocks(variant: Variant, { possibleIdentities }: Card): Block[] {
  const blocks = new Map<string, Block>();
  for (const suit of variant.suits.keys()) {
    const ranks = RANKS.filter((rank) => includes(possibleIdentities, suit, rank));
    const suits = [...(blocks.get(ranks.join())?.suits ?? []), suit];
    if (ranks.length > 0) blocks.set(ranks.join(), { suits, ranks });
  }
  return [...blocks.values()];
}

export function touches(variant: Variant, { kind }: Clue | VariantClue, identity?: Identity): boolean {
  const clue = variant.clues.find((known) => known.kind.case === kind.case && known.kind.value === kind.value);
  return identity !== undefined && includes(clue?.touchedIdentities, identity.suit ?? 0, identity.rank);
}

export function clueName(variant: Variant, { kind }: Clue | VariantClue): string {
  return kind.case === "colour" ? variant.colours[kind.value] : String(kind.value);
}

export function maxScore(variant: Variant): number {
  return RANKS.length * variant.suits.length;
}
