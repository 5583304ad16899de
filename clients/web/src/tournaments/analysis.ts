// The part of the JSON export that is about each bot.
import { ExportFormat } from "../gen/hanabi/v1/arena_pb";
import { exportText } from "../server/api";

export interface ProvedErrors {
  count: number;
  examples: { game: number; turn: number; move: string; text: string }[];
}

export interface Finding {
  text: string;
  points: number;
  /** Null if it names no gain. */
  low: number | null;
  high: number | null;
  /** Null unless that gain is clear. */
  self_play_gain: { value: number; low: number; high: number } | null;
  examples: { game: number; turn: number; move: string; better: string }[];
}

export interface BotAnalysis {
  bot: string;
  moves: number;
  findings: Finding[];
  /** By kind, such as "known_misplay". */
  errors: Record<string, ProvedErrors>;
  behaviour: { habits: string[] };
  worst_games: { game: number; names: string[]; score: number; stack_sum: number }[];
  forfeits: { game: number; detail: string }[];
}

export interface Analysis {
  games: number;
  /** An entrant gets only its own. */
  bots: BotAnalysis[];
}

export async function loadAnalysis(tournamentId: string, signal: AbortSignal): Promise<Analysis> {
  const text = await exportText({ tournamentId, format: ExportFormat.JSON }, signal);
  const report = JSON.parse(text) as { games_played: number; analysis: { bots: BotAnalysis[] } };
  return { games: report.games_played, bots: report.analysis.bots };
}
