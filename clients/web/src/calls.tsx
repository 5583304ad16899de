import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";

import { describe, needsKey } from "./api";
import { apiKey } from "./storage";

export interface Loaded<T> {
  value?: T;
  error?: unknown;
}

/** Calls `load` whenever `key` changes. An answer for an earlier key is never shown. */
export function useLoad<T>(key: string, load: (signal: AbortSignal) => Promise<T | undefined>): Loaded<T> {
  const [loaded, setLoaded] = useState<Loaded<T> & { key?: string }>({});
  useEffect(() => {
    const stop = new AbortController();
    const settle = (outcome: Loaded<T>): void => {
      if (!stop.signal.aborted) setLoaded({ ...outcome, key });
    };
    load(stop.signal).then(
      (value) => settle({ value }),
      (error: unknown) => settle({ error }),
    );
    return () => stop.abort();
  }, [key]);
  return loaded.key === key ? loaded : {};
}

export interface Action {
  busy: boolean;
  error?: unknown;
  run(work: () => Promise<unknown>): void;
}

/** Tracks a call that a person starts. */
export function useAction(): Action {
  const [state, setState] = useState<{ busy: boolean; error?: unknown }>({ busy: false });
  const run = (work: () => Promise<unknown>): void => {
    setState({ busy: true });
    work().then(
      () => setState({ busy: false }),
      (error: unknown) => setState({ busy: false, error }),
    );
  };
  return { ...state, run };
}

/** Shows why a call failed, and asks for an API key if that is why. */
export function Problem({ error }: { error: unknown }): JSX.Element | null {
  const [key, setKey] = useState("");
  if (error === undefined) return null;
  const keep = (): void => {
    apiKey.set(key.trim());
    location.reload();
  };
  return (
    <div class="problem" role="alert">
      <pre>{describe(error)}</pre>
      {needsKey(error) && (
        <div class="row">
          <input
            type="password"
            aria-label="API key"
            placeholder="API key"
            onInput={(e) => setKey(e.currentTarget.value)}
          />
          <button type="button" onClick={keep}>
            Use this key
          </button>
        </div>
      )}
    </div>
  );
}

export function onSubmit(handle: () => void): (event: Event) => void {
  return (event) => {
    event.preventDefault();
    handle();
  };
}
