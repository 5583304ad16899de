import { useEffect, useState } from "preact/hooks";

import { games, pause, persist } from "../api";
import type { Event, Observation, Variant } from "../gen/hanabi/v1/types_pb";

/** Agents answer at once; this lets a person see one move before the next. */
const PACE_MS = 550;

export interface LiveGame {
  table?: { variant: Variant; seen: Observation; events: Event[] };
  names: string[];
  offline: boolean;
  error?: unknown;
}

/** Follows a game from a seat, through outages. */
export function useGame(gameId: string, token: string): LiveGame {
  const [game, setGame] = useState<LiveGame>({ names: [], offline: false });
  useEffect(() => {
    const stop = new AbortController();
    const { signal } = stop;
    const update = (change: Partial<LiveGame>): void => setGame((before) => ({ ...before, ...change }));
    const pace = matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : PACE_MS;
    const follow = async (): Promise<void> => {
      const { observation: first } = await games.observe({ gameId, token }, { signal });
      if (!first?.variant) return;
      let table = { variant: first.variant, seen: first, events: first.events };
      update({ table, offline: false });
      // Starting one event back gets a first message, and with it the names, at once.
      const request = { gameId, token, fromNumber: table.events.length - 1, withObservations: true };
      for await (const { event, observation: seen, game: about } of games.watch(request, { signal })) {
        if (about) update({ names: about.seats.map(({ name }) => name) });
        if (!event || !seen || (event.number ?? 0) < table.events.length) continue;
        if (event.kind.case === "moved" && event.kind.value.seat !== first.seat) await pause(pace);
        table = { ...table, seen, events: [...table.events, event] };
        update({ table });
      }
    };
    persist(signal, () => update({ offline: true }), follow).catch((error: unknown) => update({ error }));
    return () => stop.abort();
  }, [gameId, token]);
  return game;
}
