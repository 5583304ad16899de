// Loads the game that a review's route names.
import type { Situation } from "../advice/Advice";
import type { ReviewResponse } from "../gen/hanabi/v1/advisor_pb";
import { ExportFormat } from "../gen/hanabi/v1/arena_pb";
import type { Variant } from "../gen/hanabi/v1/types_pb";
import { savedGames } from "../play/savedGames";
import { advisor, exportText, games } from "../server/api";
import { PageError, reasonOf } from "../server/errors";
import type { EarlierPlayers } from "../table/words";
import { keptFile } from "./files";

export interface GameRecord extends Pick<ReviewResponse, "tables" | "names" | "result" | "losses"> {
  text: string;
  variant: Variant;
  /** The turns whose mover's view the record shows. Only those can be judged. */
  turnsToJudge: number[];
  canPlayOn: boolean;
  earlier?: EarlierPlayers[];
}

/** A line of a tournament's JSONL export. */
export interface TournamentGame {
  game: number;
  turns: number;
  at_fault: string | null;
  forfeit: { detail: string } | null;
}

export function situationOf(text: string, turn?: number): Situation {
  return { source: { case: "fileText", value: text }, turn };
}

function exportGame([, id, game]: string[], format: ExportFormat, signal: AbortSignal): Promise<string> {
  return exportText({ tournamentId: id, format, game: Number(game) || 0 }, signal);
}

async function fetchText(source: string[], signal: AbortSignal): Promise<string> {
  const [kind, id, token] = source;
  if (kind === "game") return (await games.getReplay({ gameId: id, token }, { signal })).fileText;
  if (kind === "tournament") return exportGame(source, ExportFormat.HANAB_LIVE, signal);
  const text = keptFile(id);
  if (text === undefined) throw new PageError("A dropped game is kept only in its own tab. Choose its file again.");
  return text;
}

/** The server takes text that is neither JSON nor a link for a position, and its reason would then mislead. */
function refusalOf(text: string, cause: unknown): unknown {
  if (reasonOf(cause) !== "INVALID_SITUATION" || /\{|:\/\/|hanab\.live/.test(text)) return cause;
  return new PageError("This is not a game. A review takes a hanab.live game, as JSON or a share link.", { cause });
}

export async function loadRecord(source: string[], signal: AbortSignal): Promise<GameRecord | undefined> {
  const text = await fetchText(source, signal);
  // This call is for the tables. Its verdicts are thrown away, so the quickest agent gives them.
  const request = { situation: situationOf(text), agent: "random", withTables: true };
  const reply = await advisor.review(request, { signal }).catch((cause: unknown) => {
    throw refusalOf(text, cause);
  });
  const { tables, names, result, losses, moves, hasWholeDeck: canPlayOn } = reply;
  const [kind, id, token] = source;
  const earlier = kind === "game" ? savedGames.find({ id, token })?.earlier : undefined;
  const turnsToJudge = moves.map(({ turn }) => turn);
  const variant = tables.at(-1)?.variant;
  return variant && { text, variant, tables, names, result, losses, canPlayOn, earlier, turnsToJudge };
}

/** What a tournament noted of the game, if it is a tournament's. A replay does not say that it was forfeited. */
export async function loadTournamentGame(source: string[], signal: AbortSignal): Promise<TournamentGame | undefined> {
  if (source[0] !== "tournament") return undefined;
  return JSON.parse(await exportGame(source, ExportFormat.JSONL, signal)) as TournamentGame;
}
