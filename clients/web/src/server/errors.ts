// What went wrong, in a player's words. The server's own messages are written for programmers.
import { ConnectError } from "@connectrpc/connect";

/** A failure whose message is already meant for a player. */
export class PageError extends Error {}

export interface Explanation {
  sentence: string;
  /** The server's message, where it says more about what was typed. */
  detail?: string;
  /** Set if the sentence is of little use without the detail: how to show it. Only "lines" keeps its layout. */
  showsDetail?: "prose" | "lines";
}

const MOVED_ON = "That turn has already been played, perhaps in another tab.";
const BAD_LINK = "This link does not fit the game. Ask for it again, and copy all of it.";

/** By the server's reason: those that say all there is to say. */
const PLAIN: Record<string, string> = {
  NOT_YOUR_TURN: MOVED_ON,
  WRONG_TURN: MOVED_ON,
  TURN_ALREADY_PLAYED: MOVED_ON,
  GAME_OVER: "The game is already over.",
  GAME_NOT_FOUND: "This server has no such game. It may have been deleted, or the link may be cut short.",
  TOURNAMENT_NOT_FOUND: "This server has no such tournament. It may have been deleted.",
  PROFILE_NOT_FOUND: "You have no such profile on this server. It may have been deleted.",
  TOKEN_REQUIRED: BAD_LINK,
  WRONG_TOKEN: BAD_LINK,
  CARDS_HIDDEN: "The cards stay hidden until play is over.",
  ADVICE_FORBIDDEN: "This tournament allows no advice.",
  BUDGET_EXHAUSTED: "That question is too much work to answer exactly. Try a simpler one.",
  HOST_FORBIDDEN: "The server does not answer under this address. Ask whoever runs it for the right one.",
  INTERNAL: "The server failed. Whoever runs it will find the cause in its log.",
};

/** Those where the server's message names the place. */
const DETAILED: Record<string, Explanation> = {
  ILLEGAL_MOVE: { sentence: "The rules do not allow that move now." },
  INVALID_RULES: { sentence: "This server cannot play that variant with these seats." },
  INVALID_AGENT: { sentence: "This server cannot seat that agent." },
  INVALID_DECK: { sentence: "That needs a game with its whole deck." },
  INVALID_SITUATION: { sentence: "The server refused this game.", showsDetail: "prose" },
  INVALID_FORMULA: { sentence: "That formula cannot be read.", showsDetail: "lines" },
  INVALID_ROSTER: { sentence: "The roster has a mistake.", showsDetail: "prose" },
  INVALID_PROFILE: { sentence: "That file is not a profile that this server can read.", showsDetail: "prose" },
  NOT_OWNER: { sentence: "Your API key does not allow this.", showsDetail: "prose" },
  LIMIT_EXCEEDED: { sentence: "That is more than this server allows.", showsDetail: "prose" },
};

/** The server's reason for a refusal, such as "GAME_OVER". Empty if the server gave none. */
export function reasonOf(error: unknown): string {
  return ConnectError.from(error).metadata.get("hanabi-reason") ?? "";
}

/** Of the reasons above, those that time may mend. */
const PASSING = ["CARDS_HIDDEN", "INTERNAL", "LIMIT_EXCEEDED"];

/** Whether the same call could get another answer. */
export function isWorthRetrying(error: unknown): boolean {
  if (error instanceof PageError) return false;
  const reason = reasonOf(error);
  return PASSING.includes(reason) || !(reason in PLAIN || reason in DETAILED);
}

export function explain(error: unknown): Explanation {
  const messageOf = (cause: unknown): string => ConnectError.from(cause).rawMessage;
  if (error instanceof PageError) {
    return { sentence: error.message, detail: error.cause === undefined ? undefined : messageOf(error.cause) };
  }
  const reason = reasonOf(error);
  if (reason in PLAIN) return { sentence: PLAIN[reason] };
  return { ...(DETAILED[reason] ?? { sentence: "That did not work." }), detail: messageOf(error) };
}
