import assert from "node:assert/strict";
import { test } from "node:test";

import { assertFits, button, deck, ownCards, PHONE, review, stage, untilHeadline } from "./stage.js";

const { open } = stage();
const untilJudged = (page) => page.locator('[aria-label="Expected score"][aria-busy="false"]').waitFor();

/** The second player is told of a 5, and plays it at once. */
const BLUNDER = {
  players: ["Zoë", "Bo"],
  deck: deck("01 11 21 31 02 05 43 14 22 34"),
  actions: [
    { type: 3, target: 1, value: 5 },
    { type: 0, target: 5 },
    { type: 3, target: 1, value: 2 },
  ],
};

test("a review outlasts a cut, shows only final verdicts, and names the costliest move", async (t) => {
  const page = await open(t, { viewport: PHONE, outages: true });
  // Only the first call, for the tables, gets through.
  let calls = 0;
  await page.route(/\/Review$/, (route) =>
    route.request().postData().includes("Zo") && calls++ ? route.abort() : route.continue(),
  );
  await review(page, BLUNDER, "latin1");
  await page.getByText("not answering").waitFor();
  assert.match(await page.getByLabel("Judgement").textContent(), /Not judged yet/);
  await page.unrouteAll();
  await untilJudged(page);
  await assertFits(page);
  await untilHeadline(page, "Turn 1: Zoë (a) clued 5");
  await button(page, "Turn 2, Bo (b): play 1").click();
  assert.match(await page.locator(".verdict").textContent(), /A proved error/);

  await page.getByLabel("Seen from").selectOption("mover");
  assert.equal(await page.locator(".hand.own .name").textContent(), "Bo (b)");
  await page.reload();
  await untilHeadline(page, "Turn 2: Bo (b) misplayed the red 5");
  assert.equal(await page.locator(".verdict").count(), 1, "the judging is kept");
  await button(page, "Next turn").click();
  assert.equal(await page.locator(".hand.own .name").textContent(), "Zoë (a)");
  await button(page, "Play on from here").click();
  await untilHeadline(page, "Turn 3: your move");
  assert.equal(await ownCards(page).count(), 5);
});

test("Back finds the earlier game, and a game without its whole deck cannot be played on", async (t) => {
  const page = await open(t);
  const opening = { ...BLUNDER, actions: BLUNDER.actions.slice(0, 1) };
  await review(page, opening);
  assert.equal(await button(page, "Play on").count(), 1);
  await review(page, { ...opening, players: ["Cy", "Di"], deck: opening.deck.slice(0, 10) });
  assert.equal(await button(page, "Play on").count(), 0);
  await page.goBack();
  await page.goBack();
  await untilHeadline(page, "Turn 1: Zoë (a)");
});

test("text that is no game is refused in plain words, with the server's behind them", async (t) => {
  const page = await open(t, { hash: "#/review" });
  await page.getByLabel("Game text").fill("hands = [oops");
  await button(page, "Review").click();
  assert.match(await page.getByRole("alert").innerText(), /^This is not a game/);
  assert.doesNotMatch(await page.getByRole("alert").innerText(), /TOML/);
  await page.getByText("Details").click();
  assert.match(await page.getByRole("alert").innerText(), /line 1/);
});
