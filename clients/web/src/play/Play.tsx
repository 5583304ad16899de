import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";

import { Advice, type Situation } from "../advice/Advice";
import { Knowledge } from "../advice/Knowledge";
import type { Move } from "../gen/hanabi/v1/types_pb";
import { games } from "../server/api";
import { useConnection } from "../server/connection";
import { Log } from "../table/Log";
import { SlotOrder } from "../table/slots";
import { Table } from "../table/Table";
import { useAction } from "../ui/calls";
import { Pending } from "../ui/Pending";
import { Problem } from "../ui/Problem";
import { VariantRules } from "../variants/VariantRules";
import { Invites } from "./Invites";
import { NextSteps } from "./NextSteps";
import { savedGames } from "./savedGames";
import { Status } from "./Status";
import { type LiveGame, useGame } from "./useGame";

interface Link {
  id: string;
  token: string;
}

/** Puts a word before the page's title, which is all that shows of a tab in the background. */
function useTitle(sign?: string): void {
  useEffect(() => {
    const { title } = document;
    if (sign) document.title = `${sign} · ${title}`;
    return () => void (document.title = title);
  }, [sign]);
}

function Game({ id, token, game, reload }: Link & { game: LiveGame; reload(): void }): JSX.Element {
  const { variant, seen, seats } = game;
  const { seat, turn, result, events } = seen;
  const { offline, lacksHost } = useConnection();
  const stall = offline ? "Reconnecting…" : lacksHost ? "Waiting for the host's new key…" : undefined;
  const acting = useAction(`${events.length}`);
  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => heading.current?.focus({ preventScroll: true }), []);

  const send = (call: (signal: AbortSignal) => Promise<unknown>): void => {
    // The pressed button is about to go, and what comes of it is told under the heading.
    heading.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
    acting.run((signal) => call(signal).finally(reload));
  };
  const act = (move: Move): void =>
    send((signal) => games.act({ gameId: id, token, turn, move, brief: true }, { signal }));
  const abandon = (): void => {
    if (confirm("End this game for everyone, with a score of 0?"))
      send((signal) => games.abandonGame({ gameId: id, token }, { signal }));
  };

  const playing = seat !== undefined && !result;
  const due = playing && seen.toMove === seat;
  const sending = acting.busy || acting.done;
  useTitle(result ? "Game over" : due && !stall && !sending ? "● Your move" : undefined);
  const onMove = due && !stall && !sending ? act : undefined;
  const situation: Situation = { source: { case: "gameId", value: id }, token, turn };
  // Until everyone has moved, the links are what the creator needs first.
  const starting = turn <= seats.names.length;
  const invites = !result && <Invites id={id} token={token} />;
  const isHost = savedGames.find({ id, token })?.invites !== undefined;
  return (
    <div class="columns">
      <div>
        {starting && invites}
        <Status game={game} stall={stall} sending={sending} heading={heading}>
          {result && <NextSteps review={turn > 1 ? `#/review/game/${id}/${token}` : undefined} isHost={isHost} />}
        </Status>
        <Problem error={acting.error} />
        <Table {...game} events={events} seat={seat} onMove={onMove} />
      </div>
      <aside>
        {playing && <Advice variant={variant} seats={seats} situation={situation} due={due} onMove={onMove} />}
        {playing && <Knowledge {...game} situation={situation} seat={seat} />}
        <Log variant={variant} seats={seats} events={events} />
        {!starting && invites}
        <section class="panel">
          <h2>
            Variant: {variant.id} <a href="#/help">How to play</a>
          </h2>
          <VariantRules variant={variant} />
          <SlotOrder />
        </section>
        {playing && (
          <button class="quiet" onClick={abandon}>
            Abandon the game
          </button>
        )}
      </aside>
    </div>
  );
}

export function Play({ id, token }: Link): JSX.Element {
  const loaded = useGame(id, token);
  if (loaded.value) return <Game id={id} token={token} game={loaded.value} reload={loaded.reload} />;
  return (
    <Pending loaded={loaded} back={{ href: "#/play", label: "Start a new game" }}>
      Finding the game…
    </Pending>
  );
}
