import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

export interface Reveal<T> {
  within: RefObject<T | null>;
  /** Says that the person has just asked for the next answer. One that comes unasked never moves the page. */
  expect(): void;
}

/** Brings a `part` of an answer onto the screen once it has come. On a phone it would be below the edge. */
export function useReveal<T extends Element>(answer: unknown, part: string): Reveal<T> {
  const [within, isExpected] = [useRef<T>(null), useRef(false)];
  useLayoutEffect(() => {
    if (answer === undefined || !isExpected.current) return;
    isExpected.current = false;
    within.current?.querySelector(part)?.scrollIntoView({ block: "nearest" });
  }, [answer]);
  return { within, expect: () => void (isExpected.current = true) };
}
