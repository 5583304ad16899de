import assert from "node:assert/strict";
import { test } from "node:test";

import {
  assertFits,
  assertOnScreen,
  button,
  deck,
  headline,
  keyless,
  ownCards,
  PHONE,
  review,
  untilHeadline,
} from "./stage.js";

const { open } = keyless;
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
  hanabiArena: { rules: {}, notes: { 2: "<b>sure</b> of it" } },
};

test("a review outlasts a cut, shows only final verdicts, and names the costliest move", async (t) => {
  const page = await open(t, { viewport: PHONE, outages: true });
  // Only the first call, for the tables, gets through.
  let calls = 0;
  await page.route(/\/Review$/, (route) =>
    route.request().postData().includes("Zo") && calls++ ? route.abort() : route.continue(),
  );
  await review(page, BLUNDER, "utf16le");
  await page.getByText("not answering").waitFor();
  assert.match(await page.getByLabel("Judgement").textContent(), /Not judged yet/);
  await page.unrouteAll();
  await untilJudged(page);
  await assertFits(page);
  await untilHeadline(page, "Turn 1: Zoë (a) clued 5");
  assert.equal(await page.locator(".plot .estimate line").count(), 1, "only turns 1 and 3 share a seat");
  assert.equal(await button(page, "Turn 2: Bo misplays the last red 5 and loses a life").count(), 1);
  await button(page, /Turn 2: Bo \(b\) misplayed the red 5.*proved error/).click();
  assert.match(await page.locator(".verdict").textContent(), /A proved error, since the card was known not to play/);
  for (const part of [headline(page), page.locator(".status .caption"), page.locator(".board")])
    await assertOnScreen(part);
  assert.equal(await page.locator(".status .bot-note q").textContent(), "<b>sure</b> of it");
  assert.match(await page.locator(".outlook summary").textContent(), /^Reachable 25 · pace \+17 · efficiency 1.00/);
  assert.match(await page.getByLabel("Expected score").textContent(), /saw every card could have completed/);

  await page.getByLabel("Seen from").selectOption("mover");
  assert.equal(await page.locator(".hand.own .name").textContent(), "Bo (b)");
  await page.reload();
  await untilHeadline(page, "Turn 2: Bo (b) misplayed the red 5");
  assert.equal(await page.locator(".verdict").count(), 1, "the judging is kept");
  await button(page, "Next turn").click();
  assert.equal(await page.locator(".hand.own .name").textContent(), "Zoë (a)");
  assert.match(await page.locator(".outlook summary").textContent(), /^Reachable 24/);
  await button(page, "Play on from here").click();
  await untilHeadline(page, "Turn 3: your move");
  assert.equal(await ownCards(page).count(), 5);
  assert.match(await page.getByLabel("Latest moves").textContent(), /Bo \(b\) misplayed.*taken from the record/);
  const asked = page.waitForRequest(/\/Recommend$/);
  await button(page, "Show advice").click();
  assert.match((await asked).postData(), /epistemic/, "the adviser is told who took the other seat");
});

test("each good game of a file of several can be reviewed, and a bad one says why", async (t) => {
  const page = await open(t, { hash: "#/review" });
  const games = [BLUNDER, { ...BLUNDER, actions: [{ type: 9 }] }, { ...BLUNDER, players: ["Cy", "Di"] }];
  await page.getByLabel("Game text").fill(games.map((game) => JSON.stringify(game)).join("\n"));
  await button(page, "Review").click();
  await page.getByText(/^Game 1: .* is no kind of action/).waitFor();
  await page.getByRole("link", { name: "Game 2: Cy, Di" }).press("Enter");
  await untilHeadline(page, "Turn 1: Cy (a)");
  assert.equal(await page.getByLabel("Turn", { exact: true }).getAttribute("max"), "4");
  await button(page, "Next turn").click();
  await page.locator(".status .bot-note").waitFor();
  await page.getByRole("link", { name: "Back to its games" }).click();
  await page.getByText("The file holds 3 games").waitFor();
});

test("a file past the server's limit is read a page at a time, or else says how to save it", async (t) => {
  const page = await open(t);
  const games = Array.from({ length: 1000 }, (_, game) => ({ ...BLUNDER, players: [`Ann ${game}`, "Bo"] }));
  games[51].actions = [{ type: 9 }];
  const lines = games.map((game) => JSON.stringify(game)).join("\r\n");
  const links = "https://hanab.live/shared-replay-json/215abcdefghijuklmnop-qrstvwx,03lbaf,0\n".repeat(15_000);
  const drop = async (text) => {
    assert.ok(text.length > 2 ** 20);
    await page.getByRole("link", { name: "Review", exact: true }).press("Enter");
    await page.getByLabel("Game file").setInputFiles({ name: "games", mimeType: "", buffer: Buffer.from(text) });
  };
  for (const text of [lines, JSON.stringify(games, null, 1)]) {
    await drop(text);
    await page.getByText("The file holds 1,000 games").waitFor();
    await button(page, "Later games").press("Enter");
    await page.getByText(/^Game 51: .* is no kind of action/).waitFor();
    await page.getByRole("link", { name: "Game 52: Ann 52, Bo" }).press("Enter");
    await untilHeadline(page, "Turn 1: Ann 52 (a)");
  }
  await drop(links);
  await page.getByText("The file holds 15,000 games").waitFor();
  await drop(lines.slice(0, -9));
  assert.match(await page.getByRole("alert").innerText(), /too large.*one whole game or share link on every line/);
});

test("a file in Windows-1252 gives its game, with the letter replaced", async (t) => {
  const page = await open(t);
  await review(page, BLUNDER, "latin1");
  await untilHeadline(page, "Turn 1: Zo\ufffd (a) clued 5");
});

test("a deck play is offered without choosing a card", async (t) => {
  const page = await open(t);
  // Zoë clues and Bo discards his oldest card, until one card is left in the deck.
  const cards = deck("01");
  const actions = cards.slice(5, 44).flatMap(({ rank }, place) => [
    { type: 3, target: 1, value: rank },
    { type: 1, target: 5 + place },
  ]);
  // Judging is not under test, and would take the server a while.
  let calls = 0;
  await page.route(/\/Review$/, (route) => calls++ || route.continue());
  await review(page, { players: BLUNDER.players, deck: cards, actions, options: { deckPlays: true } });
  assert.match(await page.locator(".unusual").textContent(), /last card may be played/);
  await page.getByLabel("Turn", { exact: true }).fill("79");
  await button(page, "Play on from here").click();
  await button(page, "Play the deck's last card").click();
  await page
    .getByLabel("Moves, newest first")
    .getByText(/^You \(a\) .* from the deck/)
    .waitFor();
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

test("a refused game says why, and its text is kept", async (t) => {
  const page = await open(t, { hash: "#/review" });
  await page.getByLabel("Game text").fill("hands = [oops");
  await button(page, "Review").click();
  assert.match(await page.getByRole("alert").innerText(), /^This is not a game/);
  assert.doesNotMatch(await page.getByRole("alert").innerText(), /TOML/);
  await page.getByText("Details").click();
  assert.match(await page.getByRole("alert").innerText(), /line 1/);
  await page.getByRole("link", { name: "Choose another game" }).click();
  assert.equal(await page.getByLabel("Game text").inputValue(), "hands = [oops");

  const link = "https://hanab.live/replay/123456";
  await page.getByLabel("Game text").fill(link);
  await button(page, "Review").click();
  assert.match(await page.getByRole("alert").innerText(), /123456 holds no game/);
  assert.equal(await button(page, "Try again").count(), 0);
  await page.goBack();
  assert.equal(await page.getByLabel("Game text").inputValue(), link);
});
