import { type Card, End, type Event, type GameResult, type Identity, type Variant } from "../gen/hanabi/v1/types_pb";

/** A shape for each suit's letter, so that no suit is told by colour alone. */
export const SHAPES: Record<string, string> = {
  R: "♥",
  Y: "★",
  G: "♣",
  W: "○",
  B: "◆",
  P: "▲",
  T: "■",
  K: "♠",
  M: "✺",
};
export const RANKS = [1, 2, 3, 4, 5];

const ENDS: Partial<Record<End, string>> = {
  [End.PERFECT]: "A perfect show!",
  [End.STRIKEOUT]: "The last fuse burnt down.",
  [End.TERMINATED]: "The game was abandoned.",
};

export function seatLetter(seat: number): string {
  return String.fromCharCode(97 + seat);
}

export function seatName(names: string[], seat: number): string {
  const letter = seatLetter(seat);
  return names[seat] && names[seat] !== letter ? `${names[seat]} (${letter})` : `Seat ${letter}`;
}

export function cardName(variant: Variant, { suit = 0, rank }: Identity): string {
  return `${variant.suits[suit].name} ${rank}`;
}

/** What a card's clues say, the negative ones too. */
export function clueWords(variant: Variant, card: Card): string {
  const aspect = (open: string[], all: string[]): string[] => {
    const closed = all.filter((name) => !open.includes(name));
    if (closed.length === 0) return [];
    return [open.length <= closed.length ? open.join(" or ") : `not ${closed.join(" or ")}`];
  };
  const suits = variant.suits.map(({ name }) => name);
  const said = [
    ...aspect(
      card.possibleSuits.map((suit) => suits[suit]),
      suits,
    ),
    ...aspect(card.possibleRanks.map(String), RANKS.map(String)),
  ];
  return said.length > 0 ? `clues say ${said.join(", ")}` : "no clues";
}

export function resultWords({ end, score = 0, stackSum = 0 }: GameResult): string {
  const stacks = score === stackSum ? "" : `, with ${stackSum} on the stacks`;
  return `${ENDS[end] ?? "The game is over."} Score ${score}${stacks}.`;
}

export function eventWords(variant: Variant, names: string[], { kind }: Event): string | undefined {
  if (kind.case !== "moved") return undefined;
  const { seat = 0, move, card, misplayed, touchedSlots } = kind.value;
  const mover = seatName(names, seat);
  if (move?.kind.case === "clue") {
    const { seat: to = 0, kind: said } = move.kind.value;
    const clue = said.case === "colour" ? variant.colours[said.value] : said.value;
    const slots =
      touchedSlots.length === 0 ? "nothing" : `slot${touchedSlots.length > 1 ? "s" : ""} ${touchedSlots.join(", ")}`;
    return `${mover} clues ${clue} to ${seatName(names, to)}: ${slots}`;
  }
  const verb = move?.kind.case === "discard" ? "discards" : misplayed ? "misplays" : "plays";
  return card?.identity && `${mover} ${verb} the ${cardName(variant, card.identity)}`;
}

export function percent(share: number): string {
  if (share <= 0 || share >= 1) return share <= 0 ? "0%" : "100%";
  return `${Math.min(99, Math.max(1, Math.round(100 * share)))}%`;
}
