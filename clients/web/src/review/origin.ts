// Finds the game that a review's route names.
import type { FileGame } from "../gen/hanabi/v1/advisor_pb";
import { ExportFormat } from "../gen/hanabi/v1/arena_pb";
import type { Abandonment } from "../gen/hanabi/v1/game_pb";
import { savedGames } from "../play/savedGames";
import { wholeNumber } from "../route";
import { advisor, exportText, games } from "../server/api";
import { PageError, reasonOf } from "../server/errors";
import type { EarlierPlayers } from "../table/words";
import type { TournamentGame } from "../tournaments/games";
import { capitalised, counted } from "../ui/format";
import { isLarge, keptFile, splitGames } from "./files";

const NOT_KEPT =
  "A dropped file is kept only in its own tab, and a very large one only until a reload. Choose it again.";
const TOO_LARGE =
  "This file is too large for the server to read at once, and the page cannot split it. " +
  "Save it as a JSON list, or with one whole game or share link on every line, and check that its end is not cut off.";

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
): Promise<{ text: string; games: FileGame[]; total: number }> {
  const text = keptFile(id);
  if (text === undefined) throw new PageError(NOT_KEPT);
  const all = isLarge(text) ? splitGames(text) : undefined;
  try {
    if (!all) return { text, ...(await advisor.readGames({ fileText: text, first, pageSize }, { signal })) };
    const fileText = all.slice(first, first + pageSize).join("\n");
    const found = fileText ? (await advisor.readGames({ fileText, pageSize }, { signal })).games : [];
    // The server counts only the games that it was sent.
    for (const [place, { refusal }] of found.entries())
      if (refusal) refusal.message = refusal.message.replace(/^(game \d+: )?/, `game ${first + place}: `);
    return { text, games: found, total: all.length };
  } catch (cause) {
    if (reasonOf(cause) === "LIMIT_EXCEEDED" && isLarge(text) && !all) throw new PageError(TOO_LARGE, { cause });
    if (reasonOf(cause) === "INVALID_SITUATION" && all)
      throw new PageError(`The file is damaged within the ${counted(pageSize, "game")} from game ${first} on.`);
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
