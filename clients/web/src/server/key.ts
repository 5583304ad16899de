// The API key. A tab keeps a typed one until it is closed, and lends it to the other tabs of the same server.
import { stored } from "../storage";

/** A tab that answers later still ends the asking. */
const LENDING_MS = 400;

const saved = stored("sessionStorage", "hanabi.v1.key", "");
/** Set once the person has asked for another key. The tab then borrows none, or it would get the old one back. */
const wantsAnother = stored("sessionStorage", "hanabi.v1.wantsAnotherKey", false);
/** A message is a key, or empty to ask for one. Behind a proxy, only the path tells two servers apart. */
const tabs = new BroadcastChannel(`hanabi.v1.key ${new URL(".", location.href).pathname}`);
const entries = new EventTarget();
const wrong = new Set<string>();
let borrowed = "";
let refused = false;

/** The key without what a chat or a word processor puts around it. Empty if no header could carry it. */
function cleaned(typed: string): string {
  const key = typed.replace(/^\s*bearer\s|[\s\p{Quotation_Mark}\p{Cf}`]/giu, "");
  return /^[!-~]+$/.test(key) ? key : "";
}

function lend(): void {
  if (apiKey.get()) tabs.postMessage(apiKey.get());
}

tabs.onmessage = ({ data: key }: MessageEvent<string>): void => {
  if (!key) return lend();
  if (apiKey.get() || wrong.has(key) || wantsAnother.get()) return;
  borrowed = key;
  entries.dispatchEvent(new Event("enter"));
};

export const apiKey = {
  get: (): string => cleaned(saved.get()) || borrowed,
  /** Whether the last key that was typed here is wrong. */
  wasRefused: (): boolean => refused,

  enter(typed: string): void {
    saved.set(cleaned(typed));
    refused = apiKey.get() === "";
    lend();
    entries.dispatchEvent(new Event("enter"));
  },

  /** Gives the other tabs a moment to lend a key, if this one has none. Says whether it now has one. */
  async borrow(): Promise<boolean> {
    if (apiKey.get()) return true;
    tabs.postMessage("");
    await apiKey.entered(AbortSignal.timeout(LENDING_MS));
    return apiKey.get() !== "";
  },

  /** A wrong key would also block the calls that need none, such as a guest's. */
  refuse(key: string): void {
    if (key !== apiKey.get()) return;
    wrong.add(key);
    refused = key !== borrowed;
    saved.set((borrowed = ""));
  },

  forget(): void {
    saved.set((borrowed = ""));
    wantsAnother.set(true);
  },

  /** Resolves once a key is entered or lent, or `signal` aborts. */
  entered(signal?: AbortSignal): Promise<unknown> {
    return new Promise((resolve) => {
      if (signal?.aborted) return resolve(undefined);
      entries.addEventListener("enter", resolve, { once: true });
      signal?.addEventListener("abort", resolve, { once: true });
    });
  },
};
