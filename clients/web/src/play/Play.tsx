import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";

import { Advice, type Situation } from "../advice/Advice";
import { Knowledge } from "../advice/Knowledge";
import { games } from "../api";
import { Problem, useAction } from "../calls";
import type { Move, Observation } from "../gen/hanabi/v1/types_pb";
import { savedGames, saveGame } from "../storage";
import { Log, Table } from "../table/Table";
import { eventWords, resultWords, seatName } from "../table/words";
import { gameLink } from "./start";
import { useGame } from "./useGame";

function Invites({ id, token }: { id: string; token: string }): JSX.Element | null {
  const invites = savedGames.get().find((saved) => saved.id === id && saved.token === token)?.invites ?? [];
  if (invites.length === 0) return null;
  return (
    <section class="panel">
      <h2>Invite</h2>
      {invites.map(({ name, token: theirs }) => (
        <label class="invite">
          Link for {name}
          <input
            readOnly
            value={new URL(gameLink(id, theirs), location.href).href}
            onFocus={(e) => e.currentTarget.select()}
          />
        </label>
      ))}
      <p class="caption">Whoever has a link sees and plays as that seat, so do not open it yourself.</p>
    </section>
  );
}

function status({ result, seat, toMove = 0, turn }: Observation, names: string[]): string {
  if (result) return resultWords(result);
  return toMove === seat
    ? `Turn ${turn}: your move. Choose a card.`
    : `Turn ${turn}: waiting for ${seatName(names, toMove)}.`;
}

export function Play({ id, token }: { id: string; token: string }): JSX.Element {
  const { table, names, offline, error } = useGame(id, token);
  const acting = useAction();
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    if (names.length > 0) saveGame({ id, token, label: names.join(", "), invites: [] });
  }, [names]);
  if (!table)
    return (
      <div class="narrow">
        {error ? <Problem error={error} /> : <p class="muted">{offline ? "Reconnecting…" : "Dealing…"}</p>}
      </div>
    );

  const { variant, seen, events } = table;
  const { seat, turn, result } = seen;
  const due = seat !== undefined && seen.toMove === seat;
  const act = (move: Move): void => {
    // The pressed button is about to go, and the keyboard's place would go with it.
    heading.current?.focus({ preventScroll: true });
    acting.run(() => games.act({ gameId: id, token, turn, move, brief: true }));
  };
  const abandon = (): void => {
    if (confirm("End this game for everyone, with a score of 0?"))
      acting.run(() => games.abandonGame({ gameId: id, token }));
  };
  const onMove = due && !offline ? act : undefined;
  const situation: Situation = { source: { case: "gameId", value: id }, token, turn };
  const lastMove = events.findLast(({ kind }) => kind.case === "moved");
  return (
    <div class="columns">
      <div>
        <div class={`status ${due ? "due" : ""}`} role="status">
          <h1 tabIndex={-1} ref={heading}>
            {offline ? "Reconnecting…" : status(seen, names)}
          </h1>
          {result ? (
            <p class="row">
              <a class="button primary" href={`#/review/game/${id}/${token}`}>
                Review this game
              </a>
              <a class="button" href="#/play">
                New game
              </a>
            </p>
          ) : (
            <p>
              {(lastMove && eventWords(variant, names, lastMove)) ??
                "Slot 1 is the oldest card. Under each card is what its clues leave open."}
            </p>
          )}
        </div>
        <Problem error={error ?? acting.error} />
        <Table {...table} names={names} seat={seat} onMove={onMove} />
      </div>
      <aside>
        {!result && <Invites id={id} token={token} />}
        {seat !== undefined && !result && <Advice variant={variant} situation={situation} due={due} onMove={onMove} />}
        {seat !== undefined && !result && (
          <Knowledge variant={variant} seen={seen} names={names} situation={situation} seat={seat} />
        )}
        <Log variant={variant} names={names} events={events} />
        {seat !== undefined && !result && (
          <button class="quiet" onClick={abandon}>
            Abandon the game
          </button>
        )}
      </aside>
    </div>
  );
}
