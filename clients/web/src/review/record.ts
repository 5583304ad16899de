// A game, turn by turn.
import type { Situation } from "../advice/Advice";
import type { ReviewResponse } from "../gen/hanabi/v1/advisor_pb";
import type { Variant } from "../gen/hanabi/v1/types_pb";
import { advisor } from "../server/api";
import type { Origin } from "./origin";

type Hindsight = Pick<ReviewResponse, "tables" | "names" | "result" | "losses" | "progress" | "winnability">;

export interface GameRecord extends Origin, Hindsight {
  variant: Variant;
  /** The turns whose mover's view the record shows. Only those can be judged. */
  turnsToJudge: number[];
  /** What bots said of their moves, by turn. */
  notes: Map<number, string>;
  canPlayOn: boolean;
}

export function situationOf(text: string, turn?: number): Situation {
  return { source: { case: "fileText", value: text }, turn };
}

export async function loadRecord(origin: Origin, signal: AbortSignal): Promise<GameRecord | undefined> {
  // This call is for the tables. Its verdicts are thrown away, so the quickest agent gives them.
  const request = { situation: situationOf(origin.text), agent: "random", withTables: true };
  const { moves, hasWholeDeck: canPlayOn, ...hindsight } = await advisor.review(request, { signal });
  const turnsToJudge = moves.map(({ turn }) => turn);
  const notes = new Map(moves.map(({ turn, botNote }) => [turn, botNote]));
  const variant = hindsight.tables.at(-1)?.variant;
  return variant && { ...origin, ...hindsight, variant, canPlayOn, turnsToJudge, notes };
}
