// When to try again, and for how long.
import { setTimeout as sleep } from "node:timers/promises";
import { Code, ConnectError, type Interceptor } from "@connectrpc/connect";

const PATIENCE_MS = 30_000;
const FIRST_PAUSE_MS = 50;
const LONGEST_PAUSE_MS = 1000;

/** Pauses that grow, for a time that counts from the first of them. */
export class Patience {
  private end?: number;
  private pauseMs = FIRST_PAUSE_MS;

  constructor(private readonly totalMs = PATIENCE_MS) {}

  /** Sleeps before another attempt, or returns false if there is no time for one. */
  async pause(signal?: AbortSignal): Promise<boolean> {
    this.end ??= performance.now() + this.totalMs;
    // Jitter keeps clients that were refused together from returning together.
    const pauseMs = (this.pauseMs * (1 + Math.random())) / 2;
    if (performance.now() + pauseMs >= this.end) {
      return false;
    }
    this.pauseMs = Math.min(2 * this.pauseMs, LONGEST_PAUSE_MS);
    await sleep(pauseMs, undefined, { signal });
    return true;
  }
}

/** Null unless the server itself refused the call. */
function reasonOf(error: unknown): string | null {
  return error instanceof ConnectError ? error.metadata.get("hanabi-reason") : null;
}

function isBusy(error: unknown): boolean {
  return reasonOf(error) === "SERVER_BUSY" || reasonOf(error) === "RATE_LIMITED";
}

/** Whether a stream that ended so is worth opening again. */
export function mayPass(error: unknown): boolean {
  // Node.js reports a broken connection in all these ways.
  const broken = [Code.Unavailable, Code.Aborted, Code.Canceled, Code.Internal];
  const passing = reasonOf(error) ? [Code.Unavailable] : broken;
  return isBusy(error) || (error instanceof ConnectError && passing.includes(error.code));
}

/** Repeats a unary call that a busy server refused, until the call's deadline if it has one. */
export const retryWhenBusy: Interceptor = (next) => async (request) => {
  const patience = new Patience(request.header.has("grpc-timeout") ? Infinity : PATIENCE_MS);
  for (;;) {
    try {
      return await next(request);
    } catch (error) {
      if (request.stream || !isBusy(error) || !(await patience.pause(request.signal))) {
        throw error;
      }
    }
  }
};
