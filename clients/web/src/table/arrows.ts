const STEPS: Partial<Record<string, [rows: number, buttons: number]>> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

/** Moves the focus among rows of buttons with the arrow keys. In a single row, up and down go along it too. */
export function followArrow(groups: Iterable<Element>, event: KeyboardEvent): void {
  const rows = [...groups].map((row) => [...row.querySelectorAll("button")]);
  const row = rows.findIndex((buttons) => buttons.some((button) => button === event.target));
  const step = STEPS[event.key];
  if (!step || row < 0 || event.altKey || event.metaKey) return;
  event.preventDefault();
  const place = rows[row].findIndex((button) => button === event.target);
  const buttons = rows.at((row + step[0]) % rows.length) ?? [];
  const along = rows.length === 1 ? step[0] + step[1] : step[1];
  buttons.at((Math.min(place, buttons.length - 1) + along) % buttons.length)?.focus();
}
