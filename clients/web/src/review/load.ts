import { useEffect, useState } from "preact/hooks";

import { advisor, arena, games } from "../api";
import type { ReviewedMove, ReviewResponse } from "../gen/hanabi/v1/advisor_pb";
import { ExportFormat } from "../gen/hanabi/v1/arena_pb";
import { droppedGame } from "../storage";

const TURNS_A_CALL = 3;

export interface Recorded {
  text: string;
  /** The tables, and a first judgement without search. */
  outline: ReviewResponse;
}

async function fetchText([kind, id, detail]: string[], signal: AbortSignal): Promise<string> {
  if (kind === "game") return (await games.getReplay({ gameId: id, token: detail }, { signal })).fileText;
  if (kind !== "tournament") return droppedGame.get();
  const request = { tournamentId: id, format: ExportFormat.HANAB_LIVE, game: Number(detail) || 0 };
  let text = "";
  for await (const piece of arena.exportResults(request, { signal })) text += piece.text;
  return text;
}

/** Loads the game that a route names. */
export async function loadRecord(source: string[], signal: AbortSignal): Promise<Recorded> {
  const text = await fetchText(source, signal);
  const situation = { source: { case: "fileText" as const, value: text } };
  return { text, outline: await advisor.review({ situation, agent: "epistemic", withTables: true }, { signal }) };
}

/** The searched judgements, which arrive a few turns at a time. */
export function useJudgements({ text, outline }: Recorded): { moves: ReviewedMove[]; error?: unknown } {
  const [moves, setMoves] = useState<ReviewedMove[]>([]);
  const [error, setError] = useState<unknown>();
  useEffect(() => {
    const stop = new AbortController();
    const situation = { source: { case: "fileText" as const, value: text } };
    const judge = async (): Promise<void> => {
      for (let first = 0; first < outline.moves.length; first += TURNS_A_CALL) {
        const turns = outline.moves.slice(first, first + TURNS_A_CALL).map(({ turn }) => turn);
        const judged = await advisor.review({ situation, turns }, { signal: stop.signal });
        setMoves((before) => [...before, ...judged.moves]);
      }
    };
    judge().catch(setError);
    return () => stop.abort();
  }, [text]);
  return { moves, error };
}
