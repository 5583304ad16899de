const STEPS: Partial<Record<string, [hands: number, cards: number]>> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

/** Moves the focus among a table's cards with the arrow keys, so that all of them are one stop of Tab. */
export function followArrow(table: HTMLElement, event: KeyboardEvent): void {
  const hands = [...table.querySelectorAll(".cards")].map((hand) => [...hand.querySelectorAll("button")]);
  const hand = hands.findIndex((cards) => cards.some((card) => card === event.target));
  const step = STEPS[event.key];
  if (!step || hand < 0 || event.altKey || event.metaKey) return;
  event.preventDefault();
  const place = hands[hand].findIndex((card) => card === event.target);
  const cards = hands.at((hand + step[0]) % hands.length) ?? [];
  cards.at((Math.min(place, cards.length - 1) + step[1]) % cards.length)?.focus();
}
