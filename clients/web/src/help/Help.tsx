import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { ReasonKinds } from "../advice/Reasons";
import { advisor } from "../server/api";
import { newestFirst, SlotOrder } from "../table/slots";
import { useLoad } from "../ui/calls";
import { Problem } from "../ui/Problem";
import { USUAL_CLUE_TOKENS, USUAL_LIVES } from "../variants/UnusualRules";
import { AboutAgent } from "./agents";

function Rules(): JSX.Element {
  return (
    <section class="panel">
      <h2>The rules</h2>
      <p>
        Everyone is on one team. <b>You see every hand but your own.</b> The team builds a stack of each suit, from 1 to
        5, and scores a point for each card on them. It starts with {USUAL_CLUE_TOKENS} clue tokens and {USUAL_LIVES}{" "}
        lives. On your turn, do one of three things:
      </p>
      <ul>
        <li>
          <b>Play</b> a card. If it is not the next card of its stack, it is lost, and so is a life.
        </li>
        <li>
          <b>Clue</b> a partner. Name a colour or a rank, which points out all their cards that it touches. It costs a
          clue token.
        </li>
        <li>
          <b>Discard</b> a card. That brings a clue token back, and so does finishing a stack. You cannot discard while
          the team holds every token.
        </li>
      </ul>
      <p>
        After a play or a discard you draw a card. Once the deck is empty, everyone has one more turn. Losing the last
        life ends the game at once, with a score of 0.
      </p>
      <p>
        A <b>variant</b> changes the suits, or which clues touch them: every colour touches Rainbow, and every rank
        touches Pink. Each game has a table of its own variant. If it has special rules, they are under its stacks.
      </p>
    </section>
  );
}

function TheTable(): JSX.Element {
  return (
    <section class="panel">
      <h2>The table</h2>
      <ul>
        <li>
          Slot 1, on the left, holds the {newestFirst() ? "newest" : "oldest"} card. A gold ring marks a card that a
          clue has touched.
        </li>
        <li>
          Under each card are the suits and ranks that its clues leave open. Lines such as <code>RYGB 3</code> and{" "}
          <code>I 12345</code> mean a 3 of those four suits, or any pink card.
        </li>
        <li>
          By keyboard, Tab goes to the cards, the arrows move among them and their moves, Enter chooses and Escape
          cancels.
        </li>
      </ul>
      <SlotOrder />
    </section>
  );
}

function Conventions(): JSX.Element {
  return (
    <section class="panel">
      <h2>Conventions</h2>
      <p>
        Clues are few, so partners agree on what a clue means. The agent <b>epistemic</b> starts from these, and adapts
        if you play otherwise.
      </p>
      <ul>
        <li>
          Your <b>chop</b> is your oldest unclued card. With nothing better to do, discard it.
        </li>
        <li>
          A clue is about one card, its <b>focus</b>: the chop if the clue newly touches it, and otherwise the newest
          card that it newly touches.
        </li>
        <li>
          A rank clue on the chop may be a <b>save</b>: keep that card, since it may be a last copy or a 2.
        </li>
        <li>
          Any other clue says to <b>play</b> the focus, now or after the cards that are already clued.
        </li>
        <li>Clue only cards that are still needed, and keep your clued cards.</li>
      </ul>
      <p>
        With two players, signals begin once each of you has played on the other's word, or on turn 13. A colour that is
        no play clue then says to play the newest unclued card (a <b>push</b>). A rank that is no play clue says to keep
        the chop (a <b>chop move</b>), and so does discarding your chop when you have a play (a <b>scream</b>).
      </p>
      <p>
        With three players or more, it keeps the H-Group conventions of hanab.live. There a clue may point at a card
        that does not play yet, and so ask someone to play the missing one: a clued card that fits (a <b>prompt</b>
        ), or else their newest unclued card (a <b>finesse</b>).
      </p>
    </section>
  );
}

/** The list needs a key on some servers, and a guest who only wants the rules should not be asked for one. */
function Agents(): JSX.Element {
  const [wanted, setWanted] = useState(false);
  const { value, error } = useLoad(`${wanted}`, async (signal) =>
    wanted ? advisor.listAgents({}, { signal }) : undefined,
  );
  return (
    <section class="panel">
      <h2>Agents</h2>
      <p>An agent is a computer player that takes a seat. It sees what a person in that seat would see, and no more.</p>
      <details onToggle={(e) => setWanted(e.currentTarget.open)}>
        <summary>This server's agents</summary>
        <Problem error={error} />
        <ul>
          {value?.agents.map((agent) => (
            <li>
              <AboutAgent agent={agent} />
            </li>
          ))}
        </ul>
      </details>
    </section>
  );
}

export function Help(): JSX.Element {
  return (
    <div class="narrow help">
      <h1>How to play</h1>
      <Rules />
      <TheTable />
      <Conventions />
      <section class="panel">
        <h2>Advice</h2>
        <p>Advice ranks your moves from what you can see, and gives three kinds of reason.</p>
        <ReasonKinds />
      </section>
      <Agents />
    </div>
  );
}
