import type { JSX } from "preact";

import { Truth } from "../gen/hanabi/v1/advisor_pb";
import type { Card, Identity } from "../gen/hanabi/v1/types_pb";
import { Chip } from "../table/Cards";
import { inSlotOrder, slotNumber } from "../table/slots";
import { cardName, seatLetter } from "../table/words";
import { useLoad } from "../ui/calls";
import { percent } from "../ui/format";
import { Problem } from "../ui/Problem";
import type { Asking } from "./Knowledge";

const FATES = ["playable", "trash", "critical"];
/** A partner knows almost anything if the asker holds the right cards, so longer odds than these are left out. */
const LEAST_ODDS = 0.05;

/** Something that a holder may know or believe of a card. */
interface Fact {
  atom: string;
  words: string;
  /** Whether the asker sees that it is not so. */
  isFalse: boolean;
}

interface Claim extends Fact {
  formula: string;
  /** Set if the asker cannot tell whether the holder has it, since the holder sees the asker's cards. */
  doubt?: string;
}

function fatesOf({ variant, seen }: Asking, { suit = 0, rank }: Identity): string[] {
  const left = (of: number): number =>
    variant.suits[suit].copies[of - 1] -
    seen.discards.filter(({ identity }) => identity?.suit === suit && identity.rank === of).length;
  const needed = [1, 2, 3, 4].filter((lower) => lower > seen.stacks[suit] && lower < rank);
  if (rank <= seen.stacks[suit] || needed.some((lower) => left(lower) === 0)) return ["trash"];
  return [...(needed.length === 0 ? ["playable"] : []), ...(left(rank) === 1 ? ["critical"] : [])];
}

function factsOf(asking: Asking, holder: number, slot: number, identity?: Identity): Fact[] {
  const [place, fates] = [`${seatLetter(holder)},${slot}`, identity ? fatesOf(asking, identity) : FATES];
  const facts = FATES.map((fate) => ({ atom: `${fate}(${place})`, words: fate, isFalse: !fates.includes(fate) }));
  if (!identity) return facts;
  const code = `${asking.variant.suits[identity.suit ?? 0].letter}${identity.rank}`;
  return [...facts, { atom: `is(${place},${code})`, words: cardName(asking.variant, identity), isFalse: false }];
}

/** What one seat knows of each of its cards, and what more it believes. Each entry asks for its own grounds. */
export function Claims(props: Asking & { holder: number }): JSX.Element {
  const { variant, seen, situation, seat, holder, ask, onAsk } = props;
  const { cards } = seen.hands[holder];
  const formulaOf = (operator: string, { atom }: Fact): string => `${operator}[${seatLetter(holder)}] ${atom}`;
  const loaded = useLoad(`${holder} ${seat} ${situation.turn}`, (signal) => {
    const held = async (operator: string, facts: Fact[]): Promise<Claim[]> => {
      const claims = facts.map(async (fact) => {
        const formula = formulaOf(operator, fact);
        const { truth, probability } = await ask(formula, signal);
        const odds = probability?.value === undefined ? "perhaps" : percent(probability.value);
        const isRemote = truth === Truth.FALSE || (probability?.value ?? 1) < LEAST_ODDS;
        return isRemote ? [] : [{ ...fact, formula, doubt: truth === Truth.UNKNOWN ? odds : undefined }];
      });
      return (await Promise.all(claims)).flat();
    };
    const row = async ({ slot, identity: face }: Card) => {
      const identity = holder === seat ? undefined : face;
      const facts = factsOf(props, holder, slot, identity);
      const possible = facts.filter(({ isFalse }) => !isFalse);
      const known = await held("K", possible);
      const open = facts.filter(({ atom }) => !known.some((claim) => claim.atom === atom && !claim.doubt));
      const isNews = ({ atom, doubt }: Claim): boolean => !known.some((it) => it.atom === atom && it.doubt === doubt);
      const believed = (await held("B", open)).filter(isNews);
      return { slot, identity, known, believed, unknown: formulaOf("K", possible[0]) };
    };
    return Promise.all(cards.map(row));
  });
  const entry = (formula: string, words: string, isWrong = false): JSX.Element => (
    <button class={`quiet ${isWrong ? "mistake" : ""}`} title={formula} onClick={() => onAsk(formula)}>
      {words}
    </button>
  );
  const entries = (claims: Claim[]): JSX.Element[] =>
    claims.map(({ formula, words, doubt, isFalse }) =>
      entry(formula, `${words}${isFalse ? ", wrongly" : ""}${doubt ? ` (${doubt})` : ""}`, isFalse),
    );
  return (
    <>
      <Problem error={loaded.error} onRetry={loaded.reload} />
      <table class="knows" aria-busy={!loaded.value}>
        <thead>
          <tr>
            <th>Slot</th>
            <th>Card</th>
            <th>Knows</th>
            <th>Also believes</th>
          </tr>
        </thead>
        <tbody>
          {inSlotOrder(loaded.value ?? []).map(({ slot, identity, known, believed, unknown }) => (
            <tr>
              <th scope="row">{slotNumber(slot, cards.length)}</th>
              <td>
                {identity ? <Chip variant={variant} suit={identity.suit ?? 0} rank={identity.rank} /> : "?"}
                {identity && <small>{fatesOf(props, identity).join(", ")}</small>}
              </td>
              <td>{known.length > 0 ? entries(known) : entry(unknown, "too little")}</td>
              <td class="believed">{believed.length > 0 ? entries(believed) : "–"}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <p class="caption">
        Choose an entry to see why. Knowledge rests on clues and the cards in sight. Belief also trusts the conventions,
        and may be wrong. A percentage is the chance that they know or believe it, which turns on cards that you cannot
        see. Trash can never be played, and a critical card is the last copy of one that is needed.
      </p>
    </>
  );
}
