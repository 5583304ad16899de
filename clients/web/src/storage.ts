import { useState } from "preact/hooks";

export interface Stored<T> {
  get(): T;
  set(value: T): void;
}

/** A browser may refuse to store anything, and the page must still work until it is closed. */
export function stored<T>(area: "localStorage" | "sessionStorage", key: string, initial: T): Stored<T> {
  let unsaved: T | undefined;
  return {
    get(): T {
      try {
        return unsaved ?? (JSON.parse(window[area].getItem(key) ?? "null") as T | null) ?? initial;
      } catch {
        return initial;
      }
    },
    set(value: T): void {
      try {
        window[area].setItem(key, JSON.stringify(value));
        unsaved = undefined;
      } catch {
        unsaved = value;
      }
    },
  };
}

/** The state of a form, which outlasts a visit to another screen and a reload. */
export function useDraft<T>(name: string, initial: T): [T, (value: T) => void] {
  const draft = stored("sessionStorage", `hanabi.v1.draft.${name}`, initial);
  const [value, setValue] = useState(draft.get);
  const change = (next: T): void => {
    draft.set(next);
    setValue(next);
  };
  return [value, change];
}
