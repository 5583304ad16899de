// The clients of the server's services. The page polls, and holds no stream open: a stream can die without a sign,
// and over HTTP/1.1 a browser has only six connections for all its tabs of one server.
import type { MessageInitShape } from "@bufbuild/protobuf";
import { type CallOptions, createClient, type Interceptor, type Transport } from "@connectrpc/connect";
import { createGrpcWebTransport } from "@connectrpc/connect-web";

import { AdvisorService } from "../gen/hanabi/v1/advisor_pb";
import { ArenaService, type ExportResultsRequestSchema } from "../gen/hanabi/v1/arena_pb";
import { type Game, GameService } from "../gen/hanabi/v1/game_pb";
import { ProfileService } from "../gen/hanabi/v1/profile_pb";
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
    unary: (method, signal, _, header, input) => {
      const { token, situation } = input as { token?: string; situation?: { token?: string } };
      const attempt = (timeoutMs: number) => web.unary(method, signal, timeoutMs, header, input);
      return persist(signal, patienceMs, Boolean(token || situation?.token), attempt);
    },
    stream: web.stream,
  };
}

export const games = createClient(GameService, persistent(QUICK_MS));
export const arena = createClient(ArenaService, persistent(QUICK_MS));
export const advisor = createClient(AdvisorService, persistent(SLOW_MS));
export const profiles = createClient(ProfileService, persistent(SLOW_MS));

/** This server, as a bot or a command is told of it. */
export function serverAddress(): string {
  return location.protocol === "https:" ? location.origin : location.host;
}

/** Whether the server wants a key that no tab has. Unlike other calls, it does not ask the person for one. */
export async function lacksKey(signal: AbortSignal): Promise<boolean> {
  if (apiKey.get()) return false;
  const asking = createClient(AdvisorService, web).listAgents({}, { signal, timeoutMs: QUICK_MS });
  return (await asking.then(() => "", reasonOf)) === "KEY_REQUIRED" && !(await apiKey.borrow());
}

/** An id that nobody can guess. `crypto.randomUUID` is missing on a page that came over plain HTTP. */
export function randomId(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Reads as much of a stream as `read` wants, and hangs up. */
export function streamed<T>(
  signal: AbortSignal,
  read: (options: CallOptions) => Promise<T>,
  { patienceMs = SLOW_MS, hasToken = false } = {},
): Promise<T> {
  return persist(signal, patienceMs, hasToken, (timeoutMs) => {
    const hangUp = new AbortController();
    return read({ signal: AbortSignal.any([signal, hangUp.signal]), timeoutMs }).finally(() => hangUp.abort());
  });
}

/** A game's players and date, which only the first message of a watch tells a guest. */
export function aboutGame(gameId: string, token: string, signal: AbortSignal): Promise<Game | undefined> {
  const read = async (options: CallOptions): Promise<Game | undefined> => {
    for await (const { game } of games.watch({ gameId, token }, options)) return game;
  };
  return streamed(signal, read, { patienceMs: QUICK_MS, hasToken: token !== "" });
}

export function exportText(
  request: MessageInitShape<typeof ExportResultsRequestSchema>,
  signal: AbortSignal,
): Promise<string> {
  return streamed(signal, async (options) => {
    let text = "";
    for await (const piece of arena.exportResults(request, options)) text += piece.text;
    return text;
  });
}
