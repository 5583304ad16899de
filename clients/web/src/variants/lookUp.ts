import type { Variant } from "../gen/hanabi/v1/types_pb";
import { advisor } from "../server/api";
import { explain, PageError, reasonOf } from "../server/errors";

/** A variant's suits and clues. No call gives them alone, but a review of a one-move game does, and stores nothing. */
export async function lookUpVariant(variant: string, signal: AbortSignal): Promise<Variant | undefined> {
  const game = {
    players: ["a", "b"],
    deck: [1, 2, 3].map((rank) => ({ suitIndex: 0, rank })),
    actions: [{ type: 0, target: 0 }],
    hanabiArena: { rules: { variant, players: 2, hand_size: 1 } },
  };
  const situation = { source: { case: "fileText" as const, value: JSON.stringify(game) } };
  try {
    const { tables } = await advisor.review({ situation, agent: "random", withTables: true }, { signal });
    return tables.at(-1)?.variant;
  } catch (error) {
    if (reasonOf(error) !== "INVALID_SITUATION") throw error;
    // The player never saw the file in which the server places the fault.
    const cause = explain(error).detail?.replace(/^.*?`hanabiArena[^`]*`: /, "");
    throw new PageError("This server does not know that variant, or cannot play it.", { cause });
  }
}
