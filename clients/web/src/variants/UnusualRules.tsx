import type { JSX } from "preact";

import type { Rules } from "../gen/hanabi/v1/types_pb";
import { seatLetter } from "../table/words";
import { counted } from "../ui/format";

export const USUAL_CLUE_TOKENS = 8;
export const USUAL_LIVES = 3;

function usualHandSize(players: number): number {
  return players <= 3 ? 5 : players <= 5 ? 4 : 3;
}

function differences(rules: Rules): string[] {
  const { players, handSize, maxClueTokens, lives, firstSeat = 0 } = rules;
  const options: [differs: boolean, words: string][] = [
    [handSize !== usualHandSize(players), `hands of ${handSize}`],
    [maxClueTokens !== USUAL_CLUE_TOKENS, counted(maxClueTokens, "clue token")],
    [lives !== USUAL_LIVES, lives === 1 ? "1 life" : `${lives} lives`],
    [firstSeat !== 0, `seat ${seatLetter(firstSeat)} moves first`],
    [rules.emptyClues, "a clue may touch no card"],
    [rules.discardAtMax, "one may discard with every token in hand"],
    [rules.keepScore, "losing the last life keeps the score"],
    [rules.deckPlays, "the deck's last card may be played"],
  ];
  return options.flatMap(([differs, words]) => (differs ? words : []));
}

/** The rule options that differ from those of the boxed game, if any do. */
export function UnusualRules({ rules }: { rules?: Rules }): JSX.Element | null {
  const all = rules ? differences(rules) : [];
  return all.length === 0 ? null : <p class="caption unusual">Special rules: {all.join("; ")}.</p>;
}
