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
