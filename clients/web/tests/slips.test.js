// No move is made that the player did not mean.
import assert from "node:assert/strict";
import { test } from "node:test";

import { assertOnScreen, button, keyless, latestMoves, otherCards, ownCards, PHONE, untilHeadline } from "./stage.js";

const { open, seat } = keyless;

test("the arrows choose among a card's moves, and a held Enter makes none", async (t) => {
  const { hashes } = await seat({ rules: { discardAtMax: true } });
  const page = await open(t, { hash: hashes[0] });
  await untilHeadline(page, "Turn 1: your move");
  await ownCards(page).first().focus();
  for (let repeats = 0; repeats < 4; repeats++) await page.keyboard.down("Enter");
  await page.keyboard.up("Enter");
  await page.keyboard.press("Escape");
  for (const key of ["Enter", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  await untilHeadline(page, "Turn 2");
  assert.match((await latestMoves(page))[0], /^You \(a\) discarded/);
});

test("on a phone, a double tap gives no clue, and the moves of an omni card leave its hand in sight", async (t) => {
  const cards = [0, 1, 2, 3, 4].flatMap((suit) => [1, 1, 1, 2, 2, 3, 3, 4, 4, 5].map((rank) => ({ suit, rank })));
  // Both hands are of the last suit, which every clue touches.
  const { hashes } = await seat({ rules: { variant: "omni-5" }, deck: { cards: cards.reverse() } });
  const page = await open(t, { hash: hashes[0], viewport: PHONE });
  await untilHeadline(page, "Turn 1: your move");
  // The finger goes where the card is now, and where one of its clues will be.
  const card = otherCards(page).nth(2);
  const under = await card.boundingBox();
  await card.press("Enter");
  const boxes = await page
    .locator(".move-bar .primary")
    .evaluateAll((all) => all.map((it) => it.getBoundingClientRect()));
  const overlaps = boxes.map(({ left, right, top, bottom }) => [
    [Math.max(left, under.x), Math.min(right, under.x + under.width)],
    [Math.max(top, under.y), Math.min(bottom, under.y + under.height)],
  ]);
  const finger = overlaps
    .find((spans) => spans.every(([from, to]) => to - from > 8))
    .map(([from, to]) => (from + to) / 2);
  await page.keyboard.press("Escape");
  await page.evaluate("scrollTo(0, 0)");
  await page.mouse.dblclick(...finger);
  assert.match(await page.evaluate(`document.elementFromPoint(${finger}).closest("button")?.textContent`), /^Clue/);

  const [hand, bar] = [page.locator(".others .hand"), page.locator(".move-bar")];
  for (const part of [hand, bar]) await assertOnScreen(part);
  const [above, below] = [await hand.boundingBox(), await bar.boundingBox()];
  assert.ok(above.y + above.height <= below.y, "the bar covers the hand");
  await button(page, "Clue 5").press("Enter");
  await untilHeadline(page, "Turn 2");
  assert.match((await latestMoves(page))[0], /clued 5/);
});

test("the bar offers only the observation's legal moves, and says why one is missing", async (t) => {
  const { hashes, act } = await seat({ rules: { maxClueTokens: 1, emptyClues: true } });
  await act(1, { clue: { seat: 1, rank: 1 } });
  const page = await open(t, { hash: hashes[1] });
  await untilHeadline(page, "Turn 2: your move");
  await otherCards(page).first().click();
  assert.match(await page.locator(".move-bar").textContent(), /No clue token is left[^]*back\.Cancel$/);
});
