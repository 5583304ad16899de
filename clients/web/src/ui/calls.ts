// Hooks that tie calls to a screen, so that no answer or error outlives what it was for.
import { useEffect, useRef, useState } from "preact/hooks";

import { pause } from "../server/connection";

export interface Loaded<T> {
  value?: T;
  error?: unknown;
  /** Loads again at once. The old value stays until then. */
  reload(): void;
}

/**
 * Calls `load` whenever `key` changes. An answer for an earlier key is never shown.
 * `againInMs` keeps the value fresh, for as long as it gives a delay.
 */
export function useLoad<T>(
  key: string,
  load: (signal: AbortSignal) => Promise<T | undefined>,
  againInMs?: (value: T) => number | undefined,
): Loaded<T> {
  const [loaded, setLoaded] = useState<{ key?: string; value?: T; error?: unknown }>({});
  const [round, setRound] = useState(0);
  const reload = (): void => {
    setLoaded((before) => ({ ...before, error: undefined }));
    setRound((before) => before + 1);
  };
  useEffect(() => {
    const stop = new AbortController();
    const { signal } = stop;
    const follow = async (): Promise<void> => {
      while (!signal.aborted) {
        const value = await load(signal);
        if (signal.aborted) return;
        setLoaded({ key, value });
        const delay = value === undefined ? undefined : againInMs?.(value);
        if (delay === undefined) return;
        await pause(delay);
      }
    };
    follow().catch((error: unknown) => signal.aborted || setLoaded({ key, error }));
    // A browser slows the timers of a hidden tab, to one a minute.
    if (againInMs) document.addEventListener("visibilitychange", () => document.hidden || reload(), { signal });
    return () => stop.abort();
  }, [key, round]);
  return loaded.key === key ? { ...loaded, reload } : { reload };
}

export interface Action {
  busy: boolean;
  done: boolean;
  error?: unknown;
  run(work: (signal: AbortSignal) => Promise<unknown>): void;
}

/** Tracks a call that a person starts. Once `key` changes, the call is dropped and its outcome forgotten. */
export function useAction(key = ""): Action {
  const [state, setState] = useState<{ key?: string; busy?: boolean; done?: boolean; error?: unknown }>({});
  const running = useRef<AbortController | undefined>(undefined);
  const drop = (): void => running.current?.abort();
  useEffect(() => drop, []);
  if (state.key !== undefined && state.key !== key) {
    drop();
    setState({});
  }
  const run: Action["run"] = (work) => {
    drop();
    const { signal } = (running.current = new AbortController());
    setState({ key, busy: true });
    work(signal).then(
      () => signal.aborted || setState({ key, done: true }),
      (error: unknown) => signal.aborted || setState({ key, error }),
    );
  };
  return { busy: false, done: false, ...(state.key === key && state), run };
}

export function onSubmit(handle: () => void): (event: Event) => void {
  return (event) => {
    event.preventDefault();
    handle();
  };
}
