import type { MessageInitShape } from "@bufbuild/protobuf";

import type { CreateGameRequestSchema } from "../gen/hanabi/v1/game_pb";
import { games, randomId } from "../server/api";
import { type EarlierPlayers, seatName } from "../table/words";
import { savedGames } from "./savedGames";

/** The agent that is made to play with people. */
export const USUAL_PARTNER = "epistemic";

type NewGame = Exclude<MessageInitShape<typeof CreateGameRequestSchema>, { $typeName: string }>;

export function gameLink(id: string, token: string): string {
  return `#/play/${id}/${token}`;
}

/** Creates a game, and goes to its first person's seat, or to the host's view, which is a spectator's, if it has none. */
export async function start(request: NewGame, signal: AbortSignal, earlier?: EarlierPlayers[]): Promise<void> {
  const { game, seatTokens, hostToken } = await games.createGame({ ...request, requestId: randomId() }, { signal });
  const [id, names] = [game?.gameId ?? "", game?.seats.map(({ name }) => name) ?? []];
  const [first, ...invites] = seatTokens.flatMap((token, seat) =>
    token ? [{ name: seatName({ names }, seat), token }] : [],
  );
  const token = first?.token ?? hostToken;
  savedGames.save({ id, token, invites, earlier });
  location.hash = gameLink(id, token);
}
