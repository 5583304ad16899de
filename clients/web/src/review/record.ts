// Loads the game that a review's route names.
import type { Situation } from "../advice/Advice";
import type { ReviewResponse } from "../gen/hanabi/v1/advisor_pb";
import { ExportFormat } from "../gen/hanabi/v1/arena_pb";
import type { Variant } from "../gen/hanabi/v1/types_pb";
import { advisor, exportText, games } from "../server/api";
import { PageError } from "../server/errors";
import { keptFile } from "./files";

export interface GameRecord extends Pick<ReviewResponse, "tables" | "names" | "result"> {
  text: string;
  variant: Variant;
  /** The turns whose mover's view the record shows. Only those can be judged. */
  turnsToJudge: number[];
  canPlayOn: boolean;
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

export async function loadRecord(source: string[], signal: AbortSignal): Promise<GameRecord | undefined> {
  const text = await fetchText(source, signal);
  // This call is for the tables. Its verdicts are thrown away, so the quickest agent gives them.
  const request = { situation: situationOf(text), agent: "random", withTables: true };
  const { tables, names, result, moves, hasWholeDeck: canPlayOn } = await advisor.review(request, { signal });
  const variant = tables.at(-1)?.variant;
  return variant && { text, variant, tables, names, result, canPlayOn, turnsToJudge: moves.map(({ turn }) => turn) };
}

/** What a tournament noted of the game, if it is a tournament's. A replay does not say that it was forfeited. */
export async function loadTournamentGame(source: string[], signal: AbortSignal): Promise<TournamentGame | undefined> {
  if (source[0] !== "tournament") return undefined;
  return JSON.parse(await exportGame(source, ExportFormat.JSONL, signal)) as TournamentGame;
}
