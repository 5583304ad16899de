// The services. No call holds a connection for long: a browser has only six for all its tabs of one server.
import type { MessageInitShape } from "@bufbuild/protobuf";
import { createClient, type Interceptor, type Transport } from "@connectrpc/connect";
import { createGrpcWebTransport } from "@connectrpc/connect-web";

import { AdvisorService } from "../gen/hanabi/v1/advisor_pb";
import { ArenaService, type ExportResultsRequestSchema } from "../gen/hanabi/v1/arena_pb";
import { type Game, GameService } from "../gen/hanabi/v1/game_pb";
import { persist } from "./connection";
import { reasonOf } from "./errors";
import { apiKey } from "./key";

const QUICK_MS = 5000;
/** For calls that search or analyse. */
const SLOW_MS = 30_000;

const withKey: Interceptor = (next) => (request) => {
  const key = apiKey.get();
  if (key) request.header.set("authorization", `Bearer ${key}`);
  return next(request);
};

const web = createGrpcWebTransport({ baseUrl: new URL(".", location.href).href, interceptors: [withKey] });

function persistent(patienceMs: number): Transport {
  return {
    unary: (method, signal, _, ...rest) =>
      persist(signal, patienceMs, (timeoutMs) => web.unary(method, signal, timeoutMs, ...rest)),
    stream: web.stream,
  };
}

export const games = createClient(GameService, persistent(QUICK_MS));
export const arena = createClient(ArenaService, persistent(QUICK_MS));
export const advisor = createClient(AdvisorService, persistent(SLOW_MS));

/** Whether the server wants a key that this tab lacks. Unlike other calls, it does not ask the person for one. */
export async function lacksKey(signal: AbortSignal): Promise<boolean> {
  if (apiKey.get()) return false;
  const asking = createClient(AdvisorService, web).listAgents({}, { signal, timeoutMs: QUICK_MS });
  return (await asking.then(() => "", reasonOf)) === "KEY_REQUIRED";
}

/** An id that nobody can guess. `crypto.randomUUID` is missing on a page that came over plain HTTP. */
export function randomId(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** A game's players and date, which only the first message of a watch tells a guest. */
export function aboutGame(gameId: string, token: string, signal: AbortSignal): Promise<Game | undefined> {
  return persist(signal, QUICK_MS, async (timeoutMs) => {
    const hangUp = new AbortController();
    const options = { signal: AbortSignal.any([signal, hangUp.signal]), timeoutMs };
    try {
      for await (const { game } of games.watch({ gameId, token }, options)) return game;
    } finally {
      hangUp.abort();
    }
  });
}

export function exportText(
  request: MessageInitShape<typeof ExportResultsRequestSchema>,
  signal: AbortSignal,
): Promise<string> {
  return persist(signal, SLOW_MS, async (timeoutMs) => {
    let text = "";
    for await (const piece of arena.exportResults(request, { signal, timeoutMs })) text += piece.text;
    return text;
  });
}
