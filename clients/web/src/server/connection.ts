// Carries every call through outages and missing keys, and says what calls are waiting for.
import { Code, ConnectError } from "@connectrpc/connect";
import { useEffect, useState } from "preact/hooks";

import { reasonOf } from "./errors";
import { apiKey } from "./key";

const RETRY_MS = 1000;
const LONGEST_STRETCH = 4;
const PASSING = ["SERVER_BUSY", "RATE_LIMITED", "DEADLINE_EXCEEDED", "STREAM_CLEARED"];

export interface Connection {
  offline: boolean;
  needsKey: boolean;
  /** Whether the key that made the game is revoked. No key of the player's own would help. */
  lacksHost: boolean;
}

const waiting = { server: new Set<symbol>(), key: new Set<symbol>(), host: new Set<symbol>() };
const listeners = new Set<() => void>();

function announce(): void {
  listeners.forEach((listener) => listener());
}

/** Whether the same call may succeed later. Without a reason, the answer did not come from our server. */
function isOutage(error: unknown): boolean {
  const [{ code }, reason] = [ConnectError.from(error), reasonOf(error)];
  return reason ? code === Code.Unavailable || PASSING.includes(reason) : code !== Code.OutOfRange;
}

export function pause(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/**
 * Repeats `attempt` until the server answers or refuses it, so it must be safe to repeat. It gets a deadline, since a
 * connection may die without a sign. The deadline stretches each time that it passes, in case the server is only slow.
 * A call that `hasToken` needs no key of its own.
 */
export async function persist<T>(
  signal: AbortSignal | undefined,
  patienceMs: number,
  hasToken: boolean,
  attempt: (timeoutMs: number) => Promise<T>,
): Promise<T> {
  const call = Symbol();
  const waitFor = (what: keyof typeof waiting, wait: Promise<unknown>): Promise<unknown> => {
    waiting[what].add(call);
    announce();
    return wait;
  };
  try {
    for (let stretch = 1; ;) {
      signal?.throwIfAborted();
      const key = apiKey.get();
      try {
        const answer = await attempt(stretch * patienceMs);
        waiting.server.clear();
        return answer;
      } catch (error) {
        signal?.throwIfAborted();
        if (isOutage(error)) {
          if (ConnectError.from(error).code === Code.DeadlineExceeded) stretch = Math.min(2 * stretch, LONGEST_STRETCH);
          await waitFor("server", pause(RETRY_MS));
          continue;
        }
        waiting.server.clear();
        if (reasonOf(error) === "WRONG_KEY" && key) apiKey.refuse(key);
        else if (reasonOf(error) !== "KEY_REQUIRED") throw error;
        else if (hasToken) await waitFor("host", pause(RETRY_MS));
        else if (key) throw error;
        else if (!(await apiKey.borrow())) await waitFor("key", apiKey.entered(signal));
        waiting.key.delete(call);
        announce();
      }
    }
  } finally {
    waiting.server.delete(call);
    waiting.host.delete(call);
    announce();
  }
}

/** The state lasts only while some call waits, so no notice outlives its cause. */
export function useConnection(): Connection {
  const [offline, setOffline] = useState(false);
  const [needsKey, setNeedsKey] = useState(false);
  const [lacksHost, setLacksHost] = useState(false);
  useEffect(() => {
    const update = (): void => {
      setOffline(waiting.server.size > 0);
      setNeedsKey(waiting.key.size > 0);
      setLacksHost(waiting.host.size > 0);
    };
    update();
    listeners.add(update);
    return () => void listeners.delete(update);
  }, []);
  return { offline, needsKey, lacksHost };
}
