// The connection to the server: TLS, the API key and keepalives.
import { readFileSync } from "node:fs";
import type { ClientHttp2Stream, Http2Session } from "node:http2";
import { Code, ConnectError, type Interceptor, type Transport } from "@connectrpc/connect";
import { createGrpcTransport, Http2SessionManager } from "@connectrpc/connect-node";
import { retryWhenBusy } from "./retry.js";

/** The time between pings, and the wait for an answer. */
const KEEPALIVE_SECONDS = 10;
const CONNECT_MS = 20_000;

/** Takes host:port or a URL, and uses TLS for https. */
export function dial(server: string): Transport {
  const baseUrl = server.includes("://") ? server : `http://${server}`;
  const authority = process.env.HANABI_TLS_CA;
  const sessionManager = new PingedSessions(baseUrl, {}, authority ? { ca: readFileSync(authority) } : {});
  return createGrpcTransport({ baseUrl, sessionManager, interceptors: [sendKey, retryWhenBusy] });
}

const sendKey: Interceptor = (next) => (request) => {
  const key = process.env.HANABI_API_KEY?.trim();
  if (key) {
    request.header.set("authorization", `Bearer ${key}`);
  }
  return next(request);
};

/** Notices a server that has gone silent, before or after the connection is made. */
class PingedSessions extends Http2SessionManager {
  private pinged?: Http2Session;

  override async request(...args: Parameters<Http2SessionManager["request"]>): Promise<ClientHttp2Stream> {
    const giveUp = setTimeout(() => this.abort(silence()), CONNECT_MS);
    const stream = await super.request(...args).finally(() => clearTimeout(giveUp));
    if (stream.session && stream.session !== this.pinged) {
      this.pinged = stream.session;
      keepAlive(stream.session);
    }
    return stream;
  }
}

/**
 * Counts ticks, of which a move that blocks the event loop costs only one. The library's
 * `pingIntervalMs` goes by the clock, and would take a long move for a dead server.
 */
function keepAlive(session: Http2Session): void {
  let ticks = 0;
  const timer = setInterval(() => {
    ticks += 1;
    if (session.destroyed) {
      clearInterval(timer);
    } else if (ticks === KEEPALIVE_SECONDS) {
      session.ping((error) => (ticks = error ? ticks : 0));
    } else if (ticks === 2 * KEEPALIVE_SECONDS) {
      session.destroy(silence());
    }
  }, 1000).unref();
}

function silence(): ConnectError {
  return new ConnectError("the server does not answer", Code.Unavailable);
}
