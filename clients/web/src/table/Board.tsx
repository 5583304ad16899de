import type { ComponentChildren, JSX } from "preact";

import type { Observation, Variant } from "../gen/hanabi/v1/types_pb";
import { maxScore } from "../variants/identities";
import { UnusualRules } from "../variants/UnusualRules";
import { Chip, Face } from "./Cards";

function Meter({ name, left, of, marks }: { name: string; left: number; of: number; marks: string }): JSX.Element {
  const drawn = marks[0].repeat(left) + (left % 1 ? "◐" : "") + marks[1].repeat(of - left);
  return (
    <div class={`meter ${name === "Lives" ? "lives" : "tokens"}`}>
      <dt>{name}</dt>
      <dd>
        <b>{left}</b> <span aria-hidden="true">{drawn}</span>
      </dd>
    </div>
  );
}

interface BoardProps {
  variant: Variant;
  seen: Observation;
  children: ComponentChildren;
}

/** The middle of the table: counters, stacks and discards. */
export function Board({ variant, seen, children }: BoardProps): JSX.Element {
  const { rules, clueTokens = 0, strikes = 0, deckSize = 0, toMove, stacks, discards } = seen;
  const turnsLeft = toMove === undefined ? undefined : seen.turnsLeft;
  const tokens = clueTokens + (seen.halfToken ? 0.5 : 0);
  const lives = rules?.lives ?? strikes;
  const discarded = (suit: number): number[] =>
    discards.flatMap(({ identity }) => (identity?.suit === suit ? [identity.rank] : [])).sort();
  return (
    <section class="board" aria-label="Stacks and discards">
      <dl class="meters">
        <div class="meter">
          <dt>Stacks</dt>
          <dd>
            <b>{stacks.reduce((sum, top) => sum + top, 0)}</b> of {maxScore(variant)}
          </dd>
        </div>
        <Meter name="Clues" left={tokens} of={rules?.maxClueTokens ?? clueTokens} marks="●○" />
        <Meter name="Lives" left={lives - strikes} of={lives} marks="✦✕" />
        <div class="meter">
          <dt>{turnsLeft === undefined ? "Deck" : "Moves left"}</dt>
          <dd>
            <b>{turnsLeft ?? deckSize}</b>
          </dd>
        </div>
      </dl>
      <div class="stacks">
        {variant.suits.map(({ name }, suit) => (
          <div class="stack">
            <div role="img" aria-label={`${name} stack at ${stacks[suit]}`} key={stacks[suit]}>
              <Face suits={variant.suits} suit={suit} rank={stacks[suit]} />
            </div>
            <div class="discards" role="group" aria-label={`${name} discards`}>
              {discarded(suit).map((rank) => (
                <Chip variant={variant} suit={suit} rank={rank} />
              ))}
            </div>
          </div>
        ))}
      </div>
      {discards.length > 0 && <p class="caption">Discards lie under their stacks.</p>}
      {children}
      <UnusualRules rules={rules} />
    </section>
  );
}
