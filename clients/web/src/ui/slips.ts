// The guard against slips: a press counts only for what the person could see when they made it.

const SECOND_TAP_MS = 600;
const SAME_PLACE_PX = 32;

/**
 * Ignores a held Enter, and the second tap of a double tap if the first has put another control under the finger.
 * Quick taps on one control, such as a review's "Next turn", all count.
 */
export function ignoreSlips(): void {
  let last: { tap: MouseEvent; control: Element | null; label?: string } | undefined;
  const onClick = (tap: MouseEvent): void => {
    // A click by keyboard has no place.
    if (tap.detail === 0) return;
    const control = (tap.target as Element).closest("button, a, summary");
    const label = control?.textContent;
    const isSecond =
      last &&
      tap.timeStamp - last.tap.timeStamp < SECOND_TAP_MS &&
      Math.hypot(tap.clientX - last.tap.clientX, tap.clientY - last.tap.clientY) < SAME_PLACE_PX;
    if (last && isSecond && (control !== last.control || label !== last.label)) {
      tap.preventDefault();
      tap.stopPropagation();
      last.tap = tap;
    } else {
      last = { tap, control, label };
    }
  };
  const onKey = (press: KeyboardEvent): void => {
    if (press.repeat && press.key === "Enter" && !(press.target instanceof HTMLTextAreaElement)) press.preventDefault();
  };
  addEventListener("click", onClick, { capture: true });
  addEventListener("keydown", onKey, { capture: true });
}
