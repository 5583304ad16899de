import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { type AskResponse, Truth } from "../gen/hanabi/v1/advisor_pb";
import type { Card, Observation, Variant } from "../gen/hanabi/v1/types_pb";
import { advisor } from "../server/api";
import { Chip } from "../table/Cards";
import { seatLetter, seatName, type Seats } from "../table/words";
import { onSubmit, useLoad } from "../ui/calls";
import { percent } from "../ui/format";
import { Problem } from "../ui/Problem";
import { Prose } from "../ui/Prose";
import type { Situation } from "./Advice";

interface KnowledgeProps {
  variant: Variant;
  seen: Observation;
  seats: Seats;
  situation: Situation;
  /** The seat that asks; with none, the questions are asked from above. */
  seat?: number;
}

/** The fact about a card that matters most to its holder, if any does. */
function fate({ variant, seen }: KnowledgeProps, suit: number, rank: number): string | undefined {
  const left = (of: number): number =>
    variant.suits[suit].copies[of - 1] -
    seen.discards.filter(({ identity }) => identity?.suit === suit && identity.rank === of).length;
  const needed = [1, 2, 3, 4].filter((lower) => lower > seen.stacks[suit] && lower < rank);
  if (rank === seen.stacks[suit] + 1) return "playable";
  if (rank <= seen.stacks[suit] || needed.some((lower) => left(lower) === 0)) return "trash";
  return left(rank) === 1 ? "critical" : undefined;
}

/** Whether the holder knows something. From a seat that may be open, since the holder sees that seat's cards. */
function knowsWords({ truth, probability }: AskResponse, what: string): string {
  if (truth !== Truth.UNKNOWN) return `${truth === Truth.TRUE ? "know" : "do not know"} ${what}`;
  return `may know ${what}${probability?.value === undefined ? "" : ` (${percent(probability.value)} likely)`}`;
}

function Partner(props: KnowledgeProps & { holder: number }): JSX.Element {
  const { variant, seen, situation, seat, holder } = props;
  const who = seatLetter(holder);
  const {
    value: rows,
    error,
    reload,
  } = useLoad(`${holder} ${seat} ${situation.turn}`, (signal) => {
    const knows = async (fact: string, what: string): Promise<string> =>
      knowsWords(await advisor.ask({ situation, seat, formula: `K[${who}] ${fact}` }, { signal }), what);
    const row = async ({ slot, identity }: Card): Promise<JSX.Element | null> => {
      if (!identity) return null;
      const { suit = 0, rank } = identity;
      const fact = fate(props, suit, rank);
      const exactly = await knows(`is(${who},${slot},${variant.suits[suit].letter}${rank})`, "which card it is");
      return (
        <tr>
          <th scope="row">{slot}</th>
          <td>
            <Chip variant={variant} suit={suit} rank={rank} />
          </td>
          <td>
            {fact && <div>{`It is ${fact}, and they ${await knows(`${fact}(${who},${slot})`, "that")}.`}</div>}
            They {exactly}.
          </td>
        </tr>
      );
    };
    return Promise.all(seen.hands[holder].cards.map(row));
  });
  return (
    <>
      <Problem error={error} onRetry={reload} />
      <table class="knows" aria-busy={!rows}>
        <thead>
          <tr>
            <th>Slot</th>
            <th>Card</th>
            <th>What they know</th>
          </tr>
        </thead>
        <tbody>{rows}</tbody>
      </table>
      <p class="caption">
        This rests on clues and the cards in sight, and on no convention. Trash can never be played, and a critical card
        is the last copy of one that is needed.
      </p>
    </>
  );
}

function Question({ seen, situation, seat }: KnowledgeProps): JSX.Element {
  const asker = seat ?? 0;
  const [a, b] = [asker, (asker + 1) % seen.hands.length].map(seatLetter);
  const example = `K[${a}] K[${b}] playable(${b},1)`;
  const [typed, setTyped] = useState("");
  const [formula, setFormula] = useState("");
  const {
    value: answer,
    error,
    reload,
  } = useLoad(`${formula} ${seat} ${situation.turn}`, async (signal) =>
    formula ? advisor.ask({ situation, seat, formula }, { signal }) : undefined,
  );
  const ask = (): void => {
    setFormula(typed.trim() || example);
    reload();
  };
  return (
    <form onSubmit={onSubmit(ask)}>
      <h3>
        <label for="formula">Ask any formula</label>
      </h3>
      <div class="row">
        <input
          id="formula"
          class="formula"
          placeholder={example}
          autocapitalize="off"
          spellcheck={false}
          onInput={(e) => setTyped(e.currentTarget.value)}
        />
        <button>Ask</button>
      </div>
      <p class="caption">
        K knows, B believes, M considers possible, E[a,b] everyone knows, D[a,b] distributed and C[a,b] common knowledge, P probability; ! &amp; | -&gt;; is(a,1,R5),
        colour, rank, playable, trash, critical.
      </p>
      <Problem error={error} />
      <output>
        {answer && (
          <p>
            <code>{formula}</code> is <b class="answer">{answer.text}</b>
            {answer.truth === Truth.UNKNOWN &&
              answer.probability &&
              `, with probability ${answer.probability.fraction}`}
          </p>
        )}
        {answer?.explanation.map((sentence) => (
          <p>
            <Prose text={sentence} />
          </p>
        ))}
      </output>
    </form>
  );
}

/** What the others know of their own cards, from rules, clues and sight alone. */
export function Knowledge(props: KnowledgeProps): JSX.Element {
  const { seen, seats, seat } = props;
  const [shown, setShown] = useState<number>();
  const holders = seen.hands.map((_, holder) => holder).filter((holder) => holder !== seat);
  return (
    <section class="panel" aria-label="Knowledge">
      <h2>Who knows what</h2>
      <div class="row">
        {holders.map((holder) => (
          <button aria-pressed={holder === shown} onClick={() => setShown(holder === shown ? undefined : holder)}>
            What {seatName(seats, holder)} knows
          </button>
        ))}
      </div>
      {shown !== undefined && shown !== seat && <Partner {...props} holder={shown} />}
      <Question {...props} />
    </section>
  );
}
