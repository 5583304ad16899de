import type { ComponentChildren, JSX, Ref } from "preact";

import { LastRound } from "../table/Log";
import { resultWords, seatName } from "../table/words";
import { counted } from "../ui/format";
import { ClueDue } from "../variants/ClueDue";
import type { LiveGame } from "./useGame";

interface StatusProps {
  game: LiveGame;
  /** Why no move can be made, while none can. */
  stall?: string;
  sending: boolean;
  heading: Ref<HTMLHeadingElement>;
  children: ComponentChildren;
}

function headline({ game: { seen, seats, abandonment }, stall, sending }: StatusProps): string {
  const { result, seat, toMove = 0, turn } = seen;
  if (result) return resultWords(result, seats, abandonment);
  if (stall) return stall;
  if (sending) return `Turn ${turn}: sending the move…`;
  return toMove === seat ? `Turn ${turn}: your move.` : `Turn ${turn}: waiting for ${seatName(seats, toMove)}.`;
}

/** Whose turn it is or why the game ended, and what has just happened. */
export function Status(props: StatusProps): JSX.Element {
  const { variant, seen, seats } = props.game;
  const { result, seat, toMove, turnsLeft, events } = seen;
  const due = seat !== undefined && toMove === seat;
  const hasMoved = events.some(({ kind }) => kind.case === "moved" && kind.value.seat === seat);
  return (
    <div class={`status ${due ? "due" : ""}`} role="status">
      <h1 tabIndex={-1} ref={props.heading}>
        {headline(props)}
      </h1>
      {!result && turnsLeft !== undefined && (
        <p class="final-round">
          The deck is empty, so this is the last round: {counted(turnsLeft, "move")} left.
          {due && " This one is your last."}
        </p>
      )}
      {!result && <ClueDue variant={variant} events={events} />}
      <LastRound variant={variant} seats={seats} events={events} />
      {due && !hasMoved && !props.sending && !props.stall && (
        <p class="hint">
          Choose one of your cards to play or discard it, or a partner's to give a clue.{" "}
          <span class="keys">By keyboard: Tab, the arrows, Enter.</span>
        </p>
      )}
      {seat === undefined && !result && <p>You are watching. Without a seat, you see no hand and cannot move.</p>}
      {props.children}
    </div>
  );
}
