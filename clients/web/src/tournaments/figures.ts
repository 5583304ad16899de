// Figures, written as the exported report writes them.
import type { Estimate } from "../gen/hanabi/v1/tournament_pb";
import { fixed } from "../ui/format";

const NONE = "–";

export function value(estimate?: Estimate): string {
  return estimate?.value === undefined ? NONE : fixed(estimate.value, 2);
}

export function interval(estimate?: Estimate): string {
  return estimate ? `${fixed(estimate.low ?? 0, 2)} to ${fixed(estimate.high ?? 0, 2)}` : NONE;
}

export function rate(estimate?: Estimate): string {
  return estimate?.value === undefined ? NONE : `${fixed(100 * estimate.value, 1)}%`;
}
