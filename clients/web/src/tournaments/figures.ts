// Figures, written as the exported report writes them.
import type { Estimate } from "../gen/hanabi/v1/tournament_pb";
import { fixed } from "../ui/format";

const NONE = "–";

export type Measured = Pick<Estimate, "value" | "low" | "high">;

/** A rank of 0 is none, and one that others have too is marked. */
export function rankWords(rank: number, all: { rank: number }[]): string {
  if (rank === 0) return NONE;
  return all.filter((other) => other.rank === rank).length > 1 ? `${rank}=` : `${rank}`;
}

export function value(estimate?: Measured): string {
  return estimate?.value === undefined ? NONE : fixed(estimate.value, 2);
}

export function interval(estimate?: Measured, digits = 2): string {
  return estimate ? `${fixed(estimate.low ?? 0, digits)} to ${fixed(estimate.high ?? 0, digits)}` : NONE;
}

/** What a finding is worth, such as "1.2 points a game (0.8 to 1.6)". */
export function worth(gain: Measured, words: string): string {
  return `${fixed(gain.value ?? 0, 1)} ${words} (${interval(gain, 1)})`.replaceAll("-0.0", "0.0");
}

export function rate(estimate?: Estimate): string {
  return estimate?.value === undefined ? NONE : `${fixed(100 * estimate.value, 1)}%`;
}
