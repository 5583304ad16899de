import type { ComponentChildren, JSX, TargetedKeyboardEvent } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

import type { Event, Move, Observation, Variant } from "../gen/hanabi/v1/types_pb";
import { followArrow } from "./arrows";
import { Board } from "./Board";
import { Hand } from "./Hand";
import { MoveBar } from "./MoveBar";
import { inSlotOrder } from "./slots";
import { seatName, type Seats } from "./words";

interface TableProps {
  variant: Variant;
  seen: Observation;
  seats: Seats;
  /** The events so far. */
  events: Event[];
  /** The seat whose hand lies beside the stacks, face down. */
  seat?: number;
  /** Set while that seat may move. */
  onMove?: (move: Move) => void;
  /** More to show under the stacks. */
  children?: ComponentChildren;
}

/** The stacks and the own hand come first, so that no number of partners pushes them off the screen. */
export function Table({ variant, seen, seats, events, seat, onMove, children }: TableProps): JSX.Element {
  const table = useRef<HTMLDivElement>(null);
  const [choice, setChoice] = useState<{ turn: number; holder: number; slot: number }>();
  const chosen = onMove && choice?.turn === seen.turn ? seen.hands[choice.holder].cards[choice.slot - 1] : undefined;
  const tabStop =
    chosen ?? inSlotOrder(seen.hands[seat ?? 0].cards).at(0) ?? seen.hands.flatMap(({ cards }) => cards).at(0);
  const chosenTile = (): HTMLElement | null | undefined => table.current?.querySelector('.card[aria-pressed="true"]');
  // The bar of moves must not cover the hand that it is for, however many moves it holds.
  useLayoutEffect(() => {
    const [hand, bar] = [chosenTile()?.closest<HTMLElement>(".hand"), table.current?.querySelector(".move-bar")];
    if (!hand || !bar) return;
    hand.style.scrollMarginBottom = `calc(${bar.clientHeight}px + 1rem)`;
    hand.scrollIntoView({ block: "nearest" });
  }, [chosen?.id]);
  const cancel = (): void => {
    chosenTile()?.focus();
    setChoice(undefined);
  };
  const onKey = (event: TargetedKeyboardEvent<HTMLDivElement>): void =>
    event.key === "Escape" ? cancel() : followArrow(event.currentTarget.querySelectorAll(".cards"), event);

  const last = events.at(-1)?.kind;
  const deckPlay = seen.legalMoves.find(({ kind }) => kind.case === "deckPlay");
  const hand = (holder: number): JSX.Element => (
    <Hand
      key={holder}
      variant={variant}
      name={seatName(seats, holder)}
      cards={seen.hands[holder].cards}
      own={holder === seat}
      toMove={holder === seen.toMove}
      justTouched={last?.case === "moved" ? last.value.touchedIds : []}
      tabStop={tabStop?.id}
      chosen={chosen?.id}
      onChoose={onMove && (({ slot }) => setChoice({ turn: seen.turn, holder, slot }))}
    >
      {holder === seat && onMove && deckPlay && (
        <button class="deck-play" onClick={() => onMove(deckPlay)}>
          Play the deck's last card, unseen
        </button>
      )}
    </Hand>
  );
  const players = seen.hands.length;
  const others = seen.hands.map((_, step) => ((seat ?? -1) + 1 + step) % players).filter((holder) => holder !== seat);
  return (
    <div class="table" ref={table} onKeyDown={onKey}>
      <div class="near">
        <Board variant={variant} seen={seen}>
          {children}
        </Board>
        {seat !== undefined && hand(seat)}
      </div>
      <div class={`others ${others.length > 2 ? "many" : ""}`} style={{ "--held": `${seen.rules?.handSize}` }}>
        {others.map(hand)}
      </div>
      {onMove && choice && chosen && (
        <MoveBar {...{ variant, seen, seats, choice, onMove }} holder={choice.holder} card={chosen} onCancel={cancel} />
      )}
    </div>
  );
}
