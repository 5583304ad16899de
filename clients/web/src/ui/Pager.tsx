import type { JSX } from "preact";

interface PagerProps {
  /** The place in the list of the first item on show, from 0. */
  first: number;
  size: number;
  /** The same for the next page, if there is one. */
  next?: number;
  onTurn(first: number): void;
}

export function Pager({ first, size, next, onTurn }: PagerProps): JSX.Element | null {
  if (first === 0 && next === undefined) return null;
  return (
    <p class="row">
      <button disabled={first === 0} onClick={() => onTurn(Math.max(0, first - size))}>
        Earlier games
      </button>
      <button disabled={next === undefined} onClick={() => onTurn(next ?? first)}>
        Later games
      </button>
    </p>
  );
}
