import type { JSX } from "preact";

import type { BelievedOdds, CardOdds } from "../gen/hanabi/v1/advisor_pb";
import type { Variant } from "../gen/hanabi/v1/types_pb";
import { Chip } from "../table/Cards";
import { inSlotOrder, slotNumber } from "../table/slots";
import { percent } from "../ui/format";

const IDENTITIES_SHOWN = 2;

function Cells({ variant, odds }: { variant: Variant; odds: CardOdds | BelievedOdds }): JSX.Element {
  const { playable = 0, trash = 0, critical = 0, identities } = odds;
  return (
    <>
      {[playable, trash, critical].map((share) => (
        <td class={share === 0 ? "muted" : ""}>{percent(share)}</td>
      ))}
      <td>
        {identities.slice(0, IDENTITIES_SHOWN).map(({ identity, probability }) => (
          <span class="likely">
            <Chip variant={variant} suit={identity?.suit ?? 0} rank={identity?.rank ?? 0} /> {percent(probability)}
          </span>
        ))}
      </td>
    </>
  );
}

/** Each own card's odds by counting and, right under them, as believed. */
export function Odds({ variant, cards }: { variant: Variant; cards: CardOdds[] }): JSX.Element {
  return (
    <>
      <div class="scrolls">
        <table class="odds">
          <thead>
            <tr>
              <th colSpan={2}>Slot</th>
              <th>Plays</th>
              <th>Trash</th>
              <th>Critical</th>
              <th>Likeliest</th>
            </tr>
          </thead>
          {inSlotOrder(cards).map((card) => (
            <tbody>
              <tr>
                <th scope="rowgroup" rowSpan={card.believed ? 2 : 1}>
                  {slotNumber(card.slot, cards.length)}
                </th>
                <th scope="row">counted</th>
                <Cells variant={variant} odds={card} />
              </tr>
              {card.believed && (
                <tr class="believed">
                  <th scope="row">believed</th>
                  <Cells variant={variant} odds={card.believed} />
                </tr>
              )}
            </tbody>
          ))}
        </table>
      </div>
      <p class="caption">
        Trash can never be played, and a critical card is the last copy of one that is needed. Counted odds rest on
        clues and the cards in sight. Believed odds also trust how the partners are read, and may be wrong.
      </p>
    </>
  );
}
