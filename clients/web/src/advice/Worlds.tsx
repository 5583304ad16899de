import type { JSX } from "preact";

import type { GraphWorld, WorldGraph } from "../gen/hanabi/v1/advisor_pb";
import type { Card } from "../gen/hanabi/v1/types_pb";
import { Chip } from "../table/Cards";
import { inSlotOrder } from "../table/slots";
import { seatName } from "../table/words";
import { capitalised } from "../ui/format";
import { Prose } from "../ui/Prose";
import type { KnowledgeProps } from "./Knowledge";

/** The few ways in which the cards may lie that decide an answer. */
export function Worlds({ variant, seats, seat, graph }: KnowledgeProps & { graph: WorldGraph }): JSX.Element {
  const world = ({ hands, facts, ruledOut }: GraphWorld, place: number): JSX.Element => {
    const edges = graph.edges.filter(({ later }) => later === place);
    const before = graph.worlds[edges.at(0)?.earlier ?? place];
    const differs = (holder: number, { slot, identity }: Card): boolean => {
      const other = before.hands[holder].cards[slot - 1].identity;
      return other?.suit !== identity?.suit || other?.rank !== identity?.rank;
    };
    return (
      <li class={ruledOut ? "ruled-out" : ""}>
        <b>World {place + 1}</b>
        {place === 0 && seat === undefined && ", as the cards lie"}
        {edges.map(({ earlier = 0, seat: doubter = 0 }) => (
          <div>
            {seatName(seats, doubter)} cannot tell it from world {earlier + 1}.
          </div>
        ))}
        {hands.map(
          ({ cards }, holder) =>
            (place === 0 || cards.some((card) => differs(holder, card))) && (
              <div class="held">
                <span>{seatName(seats, holder)}</span>
                {inSlotOrder(cards).map((card) => (
                  <span class={differs(holder, card) ? "changed" : ""}>
                    <Chip variant={variant} suit={card.identity?.suit ?? 0} rank={card.identity?.rank ?? 0} />
                  </span>
                ))}
              </div>
            ),
        )}
        {facts.map(({ formula, holds }) => (
          <div>
            <code>{formula}</code> is {String(holds)}
          </div>
        ))}
        {ruledOut && <b>{capitalised(ruledOut)}.</b>}
      </li>
    );
  };
  return (
    <>
      <h3>The worlds that decide it</h3>
      <ol class="worlds">{graph.worlds.map(world)}</ol>
      <p class="caption">
        A world is one way in which the cards may lie. After the first, only the hands that differ are shown, with a
        ring on each card that does. <Prose text={graph.remarks.join(" ")} />
      </p>
    </>
  );
}
