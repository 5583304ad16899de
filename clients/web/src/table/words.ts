// Seats, cards, moves and results, as a player would say them.
import { Abandoner, type Abandonment } from "../gen/hanabi/v1/game_pb";
import { type Card, End, type Event, type GameResult, type Identity, type Variant } from "../gen/hanabi/v1/types_pb";
import { listed } from "../ui/format";
import { type Block, clueName, openBlocks, RANKS } from "../variants/identities";
import { inSlotOrder, slotNumber } from "./slots";

/** Who sits at a table. */
export interface Seats {
  names: string[];
  /** The reader's own seat, in a game that they play. */
  you?: number;
  /** In a game that plays on from records: who made its first moves, earliest first. */
  earlier?: EarlierPlayers[];
}

export interface EarlierPlayers {
  names: string[];
  lastTurn: number;
}

/** A game's events from its deal on, so that each stands at its number. */
export interface History {
  variant: Variant;
  seats: Seats;
  events: Event[];
}

const ABANDONERS: Partial<Record<Abandoner, string>> = {
  [Abandoner.HOST]: "The host ended the game early.",
  [Abandoner.ADMIN]: "The game was ended when someone cleared up the server.",
  [Abandoner.IDLENESS]: "The server ended the game, since nobody had moved for too long.",
};

const ENDS: Partial<Record<End, string>> = {
  [End.PERFECT]: "A perfect show: every stack is complete!",
  [End.STRIKEOUT]: "A misplay cost the last life.",
  [End.FINAL_ROUND]: "The deck ran out, and everyone had a last turn.",
  [End.NO_PLAYABLE_LEFT]: "No more cards could be played.",
  [End.TERMINATED]: "The game was stopped early.",
};

export function seatLetter(seat: number): string {
  return String.fromCharCode(97 + seat);
}

/** It holds the seat's letter, since advice and formulas use that. */
export function seatName({ names, you }: Seats, seat: number): string {
  const letter = seatLetter(seat);
  if (seat === you) return `You (${letter})`;
  return names[seat] && names[seat] !== letter ? `${names[seat]} (${letter})` : `Player ${letter}`;
}

/** What the server's sentences may call a seat, longest first. */
export function shortNames({ names }: Seats, seat: number): string[] {
  const [name, letter] = [names[seat].trim(), seatLetter(seat)];
  // A name that is a seat's letter never stands alone, unless it is this seat's.
  return [`${name} (${letter})`, ...(/^[a-f]?$/i.test(name) ? [] : [name]), letter];
}

/** After "Play on", the earlier moves were other players', and say nothing of the agents that took their seats. */
export function knownPartners({ names, you, earlier }: Seats): string[] {
  return earlier && you !== undefined ? names.map((name, seat) => (seat === you ? "" : name)) : [];
}

export function cardName(variant: Variant, { suit = 0, rank }: Identity): string {
  return `${variant.suits[suit].name} ${rank}`;
}

export function slotWords(slots: number[], held: number): string {
  const numbers = inSlotOrder(slots).map((slot) => slotNumber(slot, held));
  return slots.length === 0 ? "no card" : `slot${slots.length > 1 ? "s" : ""} ${listed(numbers)}`;
}

/** What a card's clues leave open, the negative ones too. */
export function clueWords(variant: Variant, card: Card): string {
  const words = ({ suits, ranks }: Block): string => {
    const names = suits.length === variant.suits.length ? [] : suits.map((suit) => variant.suits[suit].name);
    const numbers = ranks.length === RANKS.length ? [] : ranks;
    return `${listed(names, "or")} ${listed(numbers, "or")}`.trim();
  };
  const open = openBlocks(variant, card).map(words).join(", or any ");
  return open ? `may be any ${open}` : "no clues";
}

export function resultWords({ end, score = 0, stackSum = 0 }: GameResult, seats: Seats, early?: Abandonment): string {
  const who =
    early?.seat === undefined ? early && ABANDONERS[early.by] : `${seatName(seats, early.seat)} ended the game early.`;
  const stacks = score === stackSum ? "" : `, with ${stackSum} on the stacks`;
  return `${who ?? ENDS[end] ?? "The game is over."} Score ${score}${stacks}.`;
}

/** Words a move that the server wrote as it is typed, such as "clue b 5". Other text gives nothing. */
export function moveWords(seats: Seats, typed: string): string | undefined {
  if (typed === "play deck") return "play the deck's last card";
  if (/^(play|discard) \d+$/.test(typed)) return typed.replace(" ", " slot ");
  const [, receiver, clue] = /^clue (.+) (\S+)$/.exec(typed) ?? [];
  if (!clue) return undefined;
  const seat = seats.names.findIndex((_, index) => shortNames(seats, index).includes(receiver));
  return `clue ${clue} to ${seat < 0 ? receiver : seatName(seats, seat)}`;
}

/** The same for a bot's move, away from its table. */
export function typedMoveWords(typed: string): string {
  return moveWords({ names: [] }, typed) ?? typed;
}

/** The cards that a seat holds before a turn. A hand shrinks once the deck is empty. */
function heldBefore(events: Event[], seat: number, turn: number): number {
  const change = ({ kind }: Event): number => {
    if (kind.case === "dealt") return kind.value.hands[seat].cards.length;
    return kind.case === "moved" && kind.value.seat === seat && kind.value.card?.slot && !kind.value.drawn ? -1 : 0;
  };
  return events.slice(0, turn).reduce((held, event) => held + change(event), 0);
}

export function eventWords({ variant, seats: now, events }: History, number: number): string | undefined {
  const kind = events.at(number)?.kind;
  if (kind?.case !== "moved") return undefined;
  const seats: Seats = now.earlier?.find(({ lastTurn }) => number <= lastTurn) ?? now;
  const { seat = 0, move, card, misplayed, touchedSlots } = kind.value;
  const mover = seatName(seats, seat);
  if (move?.kind.case === "clue") {
    const { seat: to = 0 } = move.kind.value;
    const receiver = to === seats.you ? "you" : seatName(seats, to);
    const touched = slotWords(touchedSlots, heldBefore(events, to, number));
    return `${mover} clued ${clueName(variant, move.kind.value)} to ${receiver}, touching ${touched}`;
  }
  const verb = move?.kind.case === "discard" ? "discarded" : misplayed ? "misplayed" : "played";
  const what = card?.identity ? `the ${cardName(variant, card.identity)}` : "a card";
  const from = card?.slot ? slotWords([card.slot], heldBefore(events, seat, number)) : "the deck";
  return `${mover} ${verb} ${what} from ${from}${misplayed ? ", which cost a life" : ""}`;
}
