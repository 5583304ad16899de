// Routes live in the fragment, so a seat's token is never part of a requested URL.
import { useEffect, useState } from "preact/hooks";

export interface Route {
  /** The screen, such as ["review", "file", id]. */
  path: string[];
  /** The place within it, such as the turn. */
  query: URLSearchParams;
}

function current(): Route {
  const [path, query] = location.hash.slice(2).split("?");
  return { path: (path || "play").split("/"), query: new URLSearchParams(query) };
}

export function useRoute(): Route {
  const [route, setRoute] = useState(current);
  useEffect(() => {
    const update = (): void => setRoute(current());
    update();
    addEventListener("hashchange", update);
    return () => removeEventListener("hashchange", update);
  }, []);
  return route;
}

/** Notes the place within a screen, so that a reload or Back returns to it. It adds no step to the history. */
export function setQuery(name: string, value: string): void {
  const { path, query } = current();
  query.set(name, value);
  location.replace(`#/${path.join("/")}?${query}`);
  // The browser's own event comes later, and a quick second step would start from the old place.
  dispatchEvent(new Event("hashchange"));
}
