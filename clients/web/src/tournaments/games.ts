// The games of a tournament, from its JSONL export. An entrant gets only those of its own bots.
import { ExportFormat } from "../gen/hanabi/v1/arena_pb";
import { arena, streamed } from "../server/api";

export interface TournamentGame {
  game: number;
  deal: number;
  bot: string;
  /** Several are joined by " + ". */
  partner: string;
  seat: number;
  /** Null after a forfeit. */
  score: number | null;
  turns: number;
  at_fault: string | null;
  forfeit: { detail: string } | null;
  /** Null until the tournament is over. */
  moves: string[] | null;
}

/** Up to `most` of the games that are `wanted`, after the first `skipped` of them. A tournament may have millions. */
export function loadGames(
  tournamentId: string,
  wanted: (game: TournamentGame) => boolean,
  [skipped, most]: [number, number],
  signal: AbortSignal,
): Promise<TournamentGame[]> {
  return streamed(signal, async (options) => {
    let [found, toSkip, rest] = [[] as TournamentGame[], skipped, ""];
    for await (const { text } of arena.exportResults({ tournamentId, format: ExportFormat.JSONL }, options)) {
      const lines = (rest + text).split("\n");
      rest = lines.pop() ?? "";
      const games = lines.map((line) => JSON.parse(line) as TournamentGame).filter(wanted);
      [found, toSkip] = [found.concat(games.slice(toSkip)), Math.max(0, toSkip - games.length)];
      if (found.length >= most) break;
    }
    return found.slice(0, most);
  });
}
