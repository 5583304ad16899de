import type { MessageInitShape } from "@bufbuild/protobuf";

import { games } from "../api";
import type { CreateGameRequestSchema } from "../gen/hanabi/v1/game_pb";
import { saveGame } from "../storage";
import { seatName } from "../table/words";

export function gameLink(id: string, token: string): string {
  return `#/play/${id}/${token}`;
}

/** Creates a game, and goes to its first person's seat, or to a spectator's if it has none. */
export async function start(request: MessageInitShape<typeof CreateGameRequestSchema>): Promise<void> {
  const { game, seatTokens } = await games.createGame(request);
  const [id, names] = [game?.gameId ?? "", game?.seats.map(({ name }) => name) ?? []];
  const [first, ...invites] = seatTokens.flatMap((token, seat) =>
    token ? [{ name: seatName(names, seat), token }] : [],
  );
  const token = first?.token ?? "";
  saveGame({ id, token, label: names.join(", "), invites });
  location.hash = gameLink(id, token);
}
