import type { JSX } from "preact";

import type { Variant } from "../gen/hanabi/v1/types_pb";
import { listed } from "../ui/format";
import { clueName, includes, maxScore, RANKS } from "./identities";
import { lookOf } from "./looks";

/** The clues of one kind that touch a card, in words. */
function touching(variant: Variant, kind: "colour" | "rank", suit: number, rank: number): string {
  const all = variant.clues.filter((clue) => clue.kind.case === kind);
  const names = all.filter((clue) => includes(clue.touchedIdentities, suit, rank)).map((it) => clueName(variant, it));
  if (names.length === 0) return "none";
  if (kind === "rank" && names.join() === String(rank)) return "its own";
  return names.length === all.length && all.length > 1 ? "all" : listed(names);
}

/** One line if it is the same for all of a suit's ranks, and otherwise a line for each kind of rank. */
function ByRank({ words }: { words: string[] }): JSX.Element {
  const count = (kind: string): number => words.filter((word) => word === kind).length;
  const kinds = [...new Set(words)].sort((a, b) => count(a) - count(b));
  const ranksOf = (kind: string): string => {
    const ranks = RANKS.filter((rank) => words[rank - 1] === kind);
    return ranks.length === RANKS.length - 1 ? "the rest" : ranks.join(", ");
  };
  return (
    <td>
      {kinds.map((kind) => (
        <div>{kinds.length > 1 ? `${ranksOf(kind)}: ${kind}` : kind}</div>
      ))}
    </td>
  );
}

/** Explains any variant from its table of suits and clues. */
export function VariantRules({ variant }: { variant: Variant }): JSX.Element {
  const idle = variant.clues.filter((clue) => !clue.touchedIdentities).map((clue) => clueName(variant, clue));
  const missing = RANKS.filter(
    (rank) => !variant.clues.some(({ kind }) => kind.case === "rank" && kind.value === rank),
  );
  return (
    <div class="variant-rules">
      <table>
        <thead>
          <tr>
            <th>Suit</th>
            <th>Copies</th>
            <th>Colour clues</th>
            <th>Rank clues</th>
          </tr>
        </thead>
        <tbody>
          {variant.suits.map(({ name, letter, copies }, suit) => {
            const { style, shape } = lookOf(variant.suits, suit);
            return (
              <tr>
                <th scope="row">
                  <span class="chip" style={style}>
                    {letter}
                    {shape}
                  </span>{" "}
                  {name}
                </th>
                <td class="nowrap">{copies.join(" ")}</td>
                <ByRank words={RANKS.map((rank) => touching(variant, "colour", suit, rank))} />
                <ByRank words={RANKS.map((rank) => touching(variant, "rank", suit, rank))} />
              </tr>
            );
          })}
        </tbody>
      </table>
      <p class="caption">
        Each suit's copies of 1 to 5, and the clues that touch it. The full score is {maxScore(variant)}.
        {idle.length > 0 && ` A clue of ${listed(idle, "or")} touches no card, and may be given to any hand.`}
        {missing.length > 0 && ` There is no clue of ${listed(missing, "or")}.`}
        {variant.alternatingClues && " Colour and rank clues take turns."}
        {variant.clueStarved && " A discard or a played 5 brings back only half a token."}
      </p>
    </div>
  );
}
