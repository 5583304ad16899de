// The API key, which is kept until the tab is closed.
import { stored } from "../storage";

const saved = stored("sessionStorage", "hanabi.v1.key", "");
const entries = new EventTarget();
let refused = false;

/** The key without what a chat or a word processor puts around it. Empty if no header could carry it. */
function cleaned(typed: string): string {
  const key = typed.replace(/^\s*bearer\s|[\s\p{Quotation_Mark}\p{Cf}`]/giu, "");
  return /^[!-~]+$/.test(key) ? key : "";
}

export const apiKey = {
  get: (): string => cleaned(saved.get()),
  /** Whether the last key that was tried is wrong. */
  wasRefused: (): boolean => refused,

  enter(typed: string): void {
    saved.set(cleaned(typed));
    refused = apiKey.get() === "";
    entries.dispatchEvent(new Event("enter"));
  },

  /** A wrong key would also block the calls that need none, such as a guest's. */
  refuse(key: string): void {
    if (key !== apiKey.get()) return;
    saved.set("");
    refused = true;
  },

  forget: (): void => saved.set(""),

  /** Resolves once a key is entered, or `signal` aborts. */
  entered(signal?: AbortSignal): Promise<unknown> {
    return new Promise((resolve) => {
      entries.addEventListener("enter", resolve, { once: true });
      signal?.addEventListener("abort", resolve, { once: true });
    });
  },
};
