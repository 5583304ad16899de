import { useEffect, useMemo } from "preact/hooks";

import type { Abandonment } from "../gen/hanabi/v1/game_pb";
import { End, type Observation, type Variant } from "../gen/hanabi/v1/types_pb";
import { aboutGame, games } from "../server/api";
import { seatName, type Seats } from "../table/words";
import { type Loaded, useLoad } from "../ui/calls";
import { dateWords } from "../ui/format";
import { savedGames } from "./savedGames";

const OTHERS_TURN_MS = 400;
/** On one's own turn, asking only finds out that the game was abandoned or the server is gone. */
const OWN_TURN_MS = 2000;

export interface LiveGame {
  variant: Variant;
  seen: Observation;
  seats: Seats;
  abandonment?: Abandonment;
}

function againInMs({ result, toMove, seat }: Observation): number | undefined {
  if (result) return undefined;
  return toMove === seat ? OWN_TURN_MS : OTHERS_TURN_MS;
}

/** Follows a game from a seat, and keeps its line among the saved games up to date. */
export function useGame(id: string, token: string): Loaded<LiveGame> {
  const about = useLoad(id, (signal) => aboutGame(id, token, signal));
  const view = useLoad(
    id,
    async (signal) => (await games.observe({ gameId: id, token }, { signal })).observation,
    againInMs,
  );
  const seen = view.value;
  const names = about.value?.seats.map(({ name }) => name);
  const earlier = useMemo(() => savedGames.find({ id, token })?.earlier, [id, token]);
  const abandonment = about.value?.abandonment;
  const game = seen?.variant &&
    names && { variant: seen.variant, seen, seats: { names, you: seen.seat, earlier }, abandonment };
  const wasAbandoned = seen?.result?.end === End.TERMINATED;
  useEffect(() => void (wasAbandoned && !about.value?.result && about.reload()), [wasAbandoned]);
  useEffect(() => {
    if (!game) return;
    const { turn, result } = game.seen;
    const label = game.seats.names.map((_, seat) => seatName(game.seats, seat)).join(", ");
    const date = dateWords(about.value?.createTime);
    savedGames.save({ id, token, label, date, variant: game.variant.id, turn, score: result?.score });
  }, [game?.seen.events.length]);
  const reload = (): void => {
    if (about.error) about.reload();
    view.reload();
  };
  return { value: game, error: view.error ?? about.error, reload };
}
