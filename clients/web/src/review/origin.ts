// Finds the game that a review's route names.
import type { ReadGamesResponse } from "../gen/hanabi/v1/advisor_pb";
import { ExportFormat } from "../gen/hanabi/v1/arena_pb";
import type { Abandonment } from "../gen/hanabi/v1/game_pb";
import { savedGames } from "../play/savedGames";
import { wholeNumber } from "../route";
import { advisor, exportText, games } from "../server/api";
import { PageError, reasonOf } from "../server/errors";
import type { EarlierPlayers } from "../table/words";
import type { TournamentGame } from "../tournaments/games";
import { capitalised } from "../ui/format";
import { keptFile } from "./files";

/** A game's text, and what its source knows besides. */
export interface Origin {
  text: string;
  /** Where it opens. */
  turn?: number;
  earlier?: EarlierPlayers[];
  abandonment?: Abandonment;
  /** A replay does not say that it was forfeited. */
  noted?: TournamentGame;
  /** Set if the text holds several games, and none is chosen. */
  isList?: boolean;
}

/** Some games of a dropped file, with the file's text. */
export async function readGames(
  id: string,
  first: number,
  pageSize: number,
  signal: AbortSignal,
): Promise<ReadGamesResponse & { text: string }> {
  const text = keptFile(id);
  if (text === undefined) throw new PageError("A dropped game is kept only in its own tab. Choose its file again.");
  try {
    return { text, ...(await advisor.readGames({ fileText: text, first, pageSize }, { signal })) };
  } catch (cause) {
    // The server takes text that is neither JSON nor a link for a position, and its reason would then mislead.
    if (reasonOf(cause) !== "INVALID_SITUATION" || /\{|:\/\/|hanab\.live/.test(text)) throw cause;
    throw new PageError("This is not a game. A review takes a hanab.live game, as JSON or a share link.", { cause });
  }
}

async function fromFile(id: string, number: string | undefined, signal: AbortSignal): Promise<Origin> {
  const { text, total, games: found } = await readGames(id, wholeNumber(number), 1, signal);
  if (total > 1 && number === undefined) return { text, isList: true };
  const { fileText = "", turn, refusal } = found.at(0) ?? { refusal: { message: "the file has no such game" } };
  // The review words its own refusal of a single game.
  if (total === 1) return { text, turn };
  if (refusal) throw new PageError(`${capitalised(refusal.message)}.`);
  return { text: fileText, turn };
}

export async function loadOrigin([kind, id, last]: string[], signal: AbortSignal): Promise<Origin> {
  if (kind === "game") {
    const { fileText, game } = await games.getReplay({ gameId: id, token: last }, { signal });
    return { text: fileText, abandonment: game?.abandonment, earlier: savedGames.find({ id, token: last })?.earlier };
  }
  if (kind !== "tournament") return fromFile(id, last, signal);
  const exported = (format: ExportFormat): Promise<string> =>
    exportText({ tournamentId: id, format, game: wholeNumber(last) }, signal);
  const noted = JSON.parse(await exported(ExportFormat.JSONL)) as TournamentGame;
  return { text: await exported(ExportFormat.HANAB_LIVE), noted };
}
