import { Code, ConnectError, createClient, type Interceptor } from "@connectrpc/connect";
import { createGrpcWebTransport } from "@connectrpc/connect-web";

import { AdvisorService } from "./gen/hanabi/v1/advisor_pb";
import { ArenaService } from "./gen/hanabi/v1/arena_pb";
import { GameService } from "./gen/hanabi/v1/game_pb";
import { apiKey } from "./storage";

const RETRY_MS = 1000;

const withKey: Interceptor = (next) => (request) => {
  const key = apiKey.get();
  if (key) request.header.set("authorization", `Bearer ${key}`);
  return next(request);
};

const transport = createGrpcWebTransport({ baseUrl: new URL(".", location.href).href, interceptors: [withKey] });

export const games = createClient(GameService, transport);
export const advisor = createClient(AdvisorService, transport);
export const arena = createClient(ArenaService, transport);

/** Whether the server is out of reach, as opposed to having refused the call. */
export function isOutage(error: unknown): boolean {
  const { code, metadata } = ConnectError.from(error);
  const unexplained = !metadata.has("hanabi-reason") && code !== Code.OutOfRange;
  return unexplained || code === Code.Unavailable;
}

export function needsKey(error: unknown): boolean {
  return /^(KEY_REQUIRED|WRONG_KEY)$/.test(ConnectError.from(error).metadata.get("hanabi-reason") ?? "");
}

export function describe(error: unknown): string {
  if (isOutage(error)) return "The server cannot be reached. Try again in a moment.";
  return ConnectError.from(error).rawMessage;
}

export function pause(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** Runs `follow` again after each outage, until it ends, is refused or is aborted. */
export async function persist(signal: AbortSignal, onOutage: () => void, follow: () => Promise<void>): Promise<void> {
  while (!signal.aborted) {
    try {
      return await follow();
    } catch (error) {
      if (signal.aborted) return;
      if (!isOutage(error)) throw error;
      onOutage();
      await pause(RETRY_MS);
    }
  }
}
