// Routes live in the fragment, so a seat's token is never part of a requested URL.
import { useEffect, useLayoutEffect, useState } from "preact/hooks";

import { stored } from "./storage";

export interface Route {
  /** The screen, such as ["review", "file", id]. */
  path: string[];
  /** The place within it, such as the turn. */
  query: URLSearchParams;
}

const MOST_PLACES = 50;
/** Where each screen was left, newest first. */
const places = stored<{ screen: string; address: string; scroll: number }[]>("sessionStorage", "hanabi.v1.places", []);

function parse(address: string): Route {
  const [path, query] = address.slice(2).split("?");
  return { path: (path || "play").split("/"), query: new URLSearchParams(query) };
}

function leave(address: string): void {
  const screen = parse(address).path.join("/");
  const others = places.get().filter((place) => place.screen !== screen);
  places.set([{ screen, address, scroll: scrollY }, ...others].slice(0, MOST_PLACES));
}

/** The address of a screen, such as "tournaments", as it was left. */
export function backTo(screen: string): string {
  return places.get().find((place) => place.screen === screen)?.address ?? `#/${screen}`;
}

/** A screen grows as its calls are answered, so this keeps at it until the person takes over. */
function scrollAsLeft(): () => void {
  const top = places.get().find(({ address }) => address === location.hash)?.scroll ?? 0;
  const [growth, stop] = [new ResizeObserver(() => scrollTo(0, top)), new AbortController()];
  const end = (): void => {
    growth.disconnect();
    stop.abort();
  };
  scrollTo(0, top);
  if (top > 0) growth.observe(document.body);
  for (const input of ["pointerdown", "wheel", "keydown"]) addEventListener(input, end, { signal: stop.signal });
  return end;
}

export function useRoute(): Route {
  const [route, setRoute] = useState(() => parse(location.hash));
  useEffect(() => {
    let shown = location.hash;
    const update = (): void => {
      leave(shown);
      setRoute(parse((shown = location.hash)));
    };
    setRoute(parse(shown));
    history.scrollRestoration = "manual";
    addEventListener("hashchange", update);
    addEventListener("pagehide", () => leave(shown));
  }, []);
  useLayoutEffect(scrollAsLeft, [route.path.join("/")]);
  return route;
}

/** Draws the screen anew from the address and the settings. */
export function redraw(): void {
  dispatchEvent(new Event("hashchange"));
}

/** Notes the place within a screen, so that a reload or Back returns to it. It adds no step to the history. */
export function setQuery(changes: Record<string, string | number | undefined>): void {
  const { path, query } = parse(location.hash);
  for (const [name, value] of Object.entries(changes)) {
    if (value === undefined) query.delete(name);
    else query.set(name, String(value));
  }
  location.replace(`#/${path.join("/")}?${query}`);
  // The browser's own event comes later, and a quick second step would start from the old place.
  redraw();
}

/** A count or a number in an address, which anyone can edit. What is none reads as 0. */
export function wholeNumber(text?: string | null): number {
  return /^\d{1,9}$/.test(text ?? "") ? Number(text) : 0;
}
