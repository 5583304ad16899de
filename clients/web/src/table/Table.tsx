import type { JSX } from "preact";
import { useState } from "preact/hooks";

import type { Card, Event, Move, Observation, Variant } from "../gen/hanabi/v1/types_pb";
import { Board } from "./Board";
import { Back, Clues, Face } from "./Cards";
import { cardName, clueWords, eventWords, seatName } from "./words";

interface TableProps {
  variant: Variant;
  seen: Observation;
  names: string[];
  /** The events so far. */
  events: Event[];
  /** The seat whose hand lies at the bottom, face down. */
  seat?: number;
  /** Set while that seat may move. */
  onMove?: (move: Move) => void;
}

/** The legal moves that a card stands for, with their labels. */
function movesFor({ variant, seen, seat }: TableProps, holder: number, card: Card): [string, Move][] {
  return seen.legalMoves.flatMap((move): [string, Move][] => {
    const { kind } = move;
    if (kind.case === "play" || kind.case === "discard") {
      return holder === seat && kind.value === card.slot ? [[kind.case === "play" ? "Play" : "Discard", move]] : [];
    }
    if (kind.case !== "clue" || kind.value.seat !== holder || !card.identity) return [];
    const { kind: said } = kind.value;
    const { suit = 0, rank } = card.identity;
    if (said.case === "rank") return said.value === rank ? [[`Clue ${rank}`, move]] : [];
    const colour = said.value ?? 0;
    return variant.suits[suit].colours.includes(colour) ? [[`Clue ${variant.colours[colour]}`, move]] : [];
  });
}

function Hand(props: TableProps & { holder: number; chosen?: number; onChoose(id?: number): void }): JSX.Element {
  const { variant, seen, names, seat, holder, chosen, onChoose, onMove, events } = props;
  const { cards } = seen.hands[holder];
  const last = events.at(-1)?.kind;
  const justTouched = last?.case === "moved" ? last.value.touchedIds : [];
  const picked = onMove && cards.find(({ id }) => id === chosen);
  const moves = picked ? movesFor(props, holder, picked) : [];
  const name = seatName(names, holder);
  const tile = (card: Card): JSX.Element => {
    const identity = holder === seat ? undefined : card.identity;
    const label = `Slot ${card.slot}, ${identity ? cardName(variant, identity) : "hidden"}, ${clueWords(variant, card)}`;
    return (
      <button
        key={card.id}
        class={`card ${card.touched ? "touched" : ""} ${justTouched.includes(card.id ?? -1) ? "fresh" : ""}`}
        aria-label={label}
        title={label}
        aria-pressed={card === picked}
        aria-disabled={!onMove}
        onClick={() => onMove && onChoose(card === picked ? undefined : card.id)}
      >
        <span class="slot">
          {card.slot}
          {card.touched && " · clued"}
        </span>
        {identity ? (
          <Face variant={variant} suit={identity.suit} rank={identity.rank} />
        ) : (
          <Back variant={variant} card={card} />
        )}
        <Clues variant={variant} card={card} />
      </button>
    );
  };
  return (
    <section
      class={`hand ${seen.toMove === holder ? "to-move" : ""} ${holder === seat ? "own" : ""}`}
      aria-label={`Hand of ${name}`}
    >
      <h3>
        <span class="name">{name}</span>
        {seen.toMove === holder && <span class="badge turn">to move</span>}
      </h3>
      <div class="cards">{cards.map(tile)}</div>
      {picked && (
        <div class="row actions">
          {moves.map(([label, move]) => (
            <button class="primary" onClick={() => onMove(move)}>
              {label}
            </button>
          ))}
          {moves.length === 0 && <span class="muted">No clue token is left.</span>}
          {holder === seat && moves.length === 1 && (
            <span class="muted">No discard while all clue tokens are in hand.</span>
          )}
        </div>
      )}
    </section>
  );
}

export function Table(props: TableProps): JSX.Element {
  const { variant, seen, seat } = props;
  const [choice, setChoice] = useState<{ turn: number; id?: number }>({ turn: 0 });
  const players = seen.hands.length;
  const others = seen.hands.map((_, step) => ((seat ?? -1) + 1 + step) % players).filter((holder) => holder !== seat);
  const hand = (holder: number): JSX.Element => (
    <Hand
      {...props}
      key={holder}
      holder={holder}
      chosen={choice.turn === seen.turn ? choice.id : undefined}
      onChoose={(id) => setChoice({ turn: seen.turn, id })}
    />
  );
  return (
    <div class="table">
      <div class={`others ${others.length > 1 ? "several" : ""}`}>{others.map(hand)}</div>
      <Board variant={variant} seen={seen} />
      {seat !== undefined && hand(seat)}
    </div>
  );
}

/** The moves so far, newest first. */
export function Log({ variant, names, events }: Pick<TableProps, "variant" | "names" | "events">): JSX.Element {
  const moves = events.filter(({ kind }) => kind.case === "moved").reverse();
  return (
    <section class="panel">
      <h2>Moves</h2>
      {moves.length === 0 && <p class="muted">None yet.</p>}
      <ol class="log" reversed tabIndex={0} aria-label="Moves, newest first">
        {moves.map((event) => (
          <li key={event.number}>{eventWords(variant, names, event)}</li>
        ))}
      </ol>
    </section>
  );
}
