import { fromBinary, toBinary } from "@bufbuild/protobuf";
import { base64Decode, base64Encode } from "@bufbuild/protobuf/wire";
import { useMemo, useRef, useState } from "preact/hooks";

import { type ReviewedMove, ReviewedMoveSchema } from "../gen/hanabi/v1/advisor_pb";
import { advisor } from "../server/api";
import { stored } from "../storage";
import { newestFirst } from "../table/slots";
import { useLoad } from "../ui/calls";
import { type GameRecord, situationOf } from "./record";

const TURNS_A_CALL = 2;
/** A game's judgements take some hundreds of kilobytes, of the five megabytes that a tab may store. */
const MOST_KEPT = 4;
const kept = stored<{ key: string; moves: string[] }[]>("sessionStorage", "hanabi.v1.judgements", []);

function recall(key: string): ReviewedMove[] {
  const moves = kept.get().find((game) => game.key === key)?.moves ?? [];
  return moves.map((move) => fromBinary(ReviewedMoveSchema, base64Decode(move)));
}

function keep(key: string, judged: ReviewedMove[]): void {
  const moves = judged.map((move) => base64Encode(toBinary(ReviewedMoveSchema, move)));
  kept.set([{ key, moves }, ...kept.get().filter((game) => game.key !== key)].slice(0, MOST_KEPT));
}

export interface Judgements {
  /** In the order of their turns. Each is final. */
  moves: ReviewedMove[];
  error?: unknown;
  retry(): void;
}

/** Judges a few turns at a time, from the one on show onwards. What is judged survives a reload. */
export function useJudgements({ text, turnsToJudge }: GameRecord, turn: number): Judgements {
  // The sentences of a judgement number the slots.
  const key = `${newestFirst()} ${text}`;
  const [latest, setLatest] = useState<{ key: string; moves: ReviewedMove[] }>();
  const recalled = useMemo(() => recall(key), [key]);
  const moves = latest?.key === key ? latest.moves : recalled;
  const shown = useRef(turn);
  shown.current = turn;
  const { error, reload } = useLoad(key, async (signal) => {
    for (let judged = moves; ;) {
      const left = turnsToJudge.filter((open) => !judged.some((move) => move.turn === open));
      const ahead = left.filter((open) => open >= shown.current);
      const turns = (ahead.length > 0 ? ahead : left).slice(0, TURNS_A_CALL);
      if (turns.length === 0) return;
      const reply = await advisor.review(
        { situation: situationOf(text), turns, newestFirst: newestFirst() },
        { signal },
      );
      judged = [...judged, ...reply.moves].sort((a, b) => a.turn - b.turn);
      keep(key, judged);
      setLatest({ key, moves: judged });
    }
  });
  return { moves, error, retry: reload };
}
