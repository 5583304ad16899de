// A starter bot. With a name, as its argument or in HANABI_BOT_NAME, it joins tournaments; without
// one, it plays a game with a built-in agent. The server is at HANABI_SERVER. Change `choose`.
// HANABI_API_KEY and HANABI_TLS_CA are read if they are set.
import { PassThrough } from "node:stream";
import { ConnectError, createClient } from "@connectrpc/connect";
import { dial } from "./connection.js";
import { AdvisorService } from "./gen/hanabi/v1/advisor_pb.js";
import { ArenaService } from "./gen/hanabi/v1/arena_pb.js";
import { GameService } from "./gen/hanabi/v1/game_pb.js";
import type { Move, Observation } from "./gen/hanabi/v1/types_pb.js";
import { Inbox } from "./inbox.js";
import { mayPass, Patience } from "./retry.js";

const server = process.env.HANABI_SERVER ?? "127.0.0.1:50051";
const transport = dial(server);

interface Choice {
  move?: Move;
  /** A tournament keeps it beside the move, for you alone. */
  note: string;
}

/** Plays a card that its clues prove playable, or else asks for advice, or else clues or discards. */
async function choose(seen: Observation, adviceAllowed: boolean): Promise<Choice> {
  // An identity's bit is 5 * suit + rank - 1.
  const wanted = seen.stacks.reduce((bits, top, suit) => (top < 5 ? bits | (1 << (5 * suit + top)) : bits), 0);
  const sure = seen.hands[seen.seat ?? 0]?.cards.find((card) => (card.possibleIdentities & ~wanted) === 0);
  if (sure) {
    const move = seen.legalMoves.find(({ kind }) => kind.case === "play" && kind.value === sure.slot);
    return { move, note: "its clues prove it" };
  }
  if (adviceAllowed) {
    const advisor = createClient(AdvisorService, transport);
    const source = { case: "observation", value: seen } as const;
    const advice = await advisor.recommend({ situation: { source }, agent: "epistemic" });
    return { move: advice.moves[0]?.move, note: "as advised" };
  }
  return { move: seen.legalMoves.at(-1), note: "" };
}

async function playOneGame(): Promise<void> {
  const games = createClient(GameService, transport);
  const created = await games.createGame({ seats: [{}, { agent: "epistemic" }] });
  const seat = { gameId: created.game?.gameId, token: created.seatTokens[0], wait: true };
  let seen = (await games.observe(seat)).observation;
  while (seen && !seen.result) {
    const { move } = await choose(seen, true);
    seen = (await games.act({ ...seat, turn: seen.turn, move })).observation;
  }
  console.log(`Score ${seen?.result?.score} after ${seen?.result?.turns} turns`);
}

/** Answers turns on one stream until it ends. */
async function playStream(name: string, onMessage: () => void): Promise<void> {
  const requests = new PassThrough({ objectMode: true });
  const hangUp = new AbortController();
  requests.write({ hello: { name, version: "1" } });
  try {
    const inbox = new Inbox(createClient(ArenaService, transport).connect(requests, { signal: hangUp.signal }));
    for await (const message of inbox) {
      onMessage();
      message.warnings.forEach((warning) => console.warn(warning));
      for (const { turnId, observation, adviceAllowed } of message.turns) {
        if (await inbox.hasEnded()) {
          break;
        }
        const chosen = observation && (await choose(observation, adviceAllowed));
        requests.write({ answers: [{ turnId, choice: { case: "move", value: chosen?.move }, note: chosen?.note }] });
      }
    }
  } finally {
    requests.end();
    hangUp.abort();
  }
}

/** Plays until the server needs the bot no more, and connects again whenever it is lost. */
async function join(name: string): Promise<void> {
  let patience = new Patience();
  for (;;) {
    try {
      return await playStream(name, () => (patience = new Patience()));
    } catch (error) {
      if (!mayPass(error) || !(await patience.pause())) {
        throw error;
      }
    }
  }
}

const name = process.argv[2] ?? process.env.HANABI_BOT_NAME;
try {
  await (name ? join(name) : playOneGame());
  process.exit(0);
} catch (error) {
  console.error(error instanceof ConnectError ? `${server}: ${error.message}` : error);
  process.exit(1);
}
