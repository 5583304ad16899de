import assert from "node:assert/strict";
import { test } from "node:test";

import { button, CLUMSY, deal, move, stage, untilHeadline } from "./stage.js";

const { open, start, kill, connectBot, key, entrantKey } = stage({ keys: true });

async function enterKey(page, typed) {
  await page.getByLabel("API key").fill(typed);
  await page.getByLabel("API key").press("Enter");
}

async function openWithKey(t, options) {
  const page = await open(t, options);
  await enterKey(page, key);
  return page;
}

test("a wrong key is refused in plain words, and the form waits for the right one", async (t) => {
  const page = await open(t);
  assert.doesNotMatch(await page.getByRole("alert").textContent(), /HANABI_API_KEY|Bearer/);
  await page.getByLabel("Name of seat a").fill("Ann");
  await page.getByLabel("Player of seat b").selectOption("");
  await button(page, "Deal").click();
  await enterKey(page, "wrong");
  await page.getByText("did not accept that key").waitFor();
  await enterKey(page, ` “${key}” `);
  await untilHeadline(page, "Turn 1: your move");
  assert.equal(await page.getByLabel("API key").count(), 0);

  const invite = await page.getByLabel("Link for Player b").inputValue();
  const guest = await open(t, { hash: "#/help" });
  await guest.evaluate(() => sessionStorage.setItem("hanabi.v1.key", '"revoked"'));
  await guest.goto(invite);
  await untilHeadline(guest, "Turn 1: waiting for Ann (a)");
  assert.equal(await guest.getByRole("alert").count(), 0);

  page.on("dialog", (dialog) => dialog.accept());
  await button(page, "Abandon").click();
  await guest.getByText("ask your host for a new link").waitFor();
  assert.equal(await guest.locator(".status .button").count(), 0);
  await page.getByRole("link", { name: "New game" }).waitFor();
});

test("a connection that dies without a sign is noticed, and the move in flight still arrives", async (t) => {
  const page = await openWithKey(t, { outages: true, clock: true });
  await deal(page);
  let dead = true;
  await page.route(/GameService/, (route) => dead || route.continue());
  await move(page);
  await untilHeadline(page, "sending the move");
  assert.equal(await page.locator(".hint").count(), 0);
  await page.clock.fastForward(5000);
  await untilHeadline(page, "Reconnecting");
  assert.match(await page.getByRole("alert").textContent(), /not answering/);
  dead = false;
  await page.clock.fastForward(5000);
  await untilHeadline(page, "Turn 3: your move");
  assert.equal(await page.getByRole("alert").count(), 0);
});

test("a game survives a reload and a killed server", async (t) => {
  const page = await openWithKey(t, { outages: true, clock: true });
  await deal(page);
  await page.reload();
  await untilHeadline(page, "Turn 1: your move");
  await kill();
  await page.clock.fastForward(2000);
  await untilHeadline(page, "Reconnecting");
  await start();
  await untilHeadline(page, "Turn 1: your move");
  await move(page);
  await untilHeadline(page, "Turn 3: your move");
});

test("an entrant sees no rank before a deal is whole, and no link to a rival's game", async (t) => {
  connectBot(t, "clumsy", CLUMSY, key);
  // It never answers, so its line-up never finishes the deal.
  connectBot(t, "entrant", [process.execPath, "-e", "process.stdin.resume()"], entrantKey);
  const page = await openWithKey(t, { hash: "#/tournaments" });
  const roster = 'deals = 1\nmove_seconds = 99\nbot = [{ name = "clumsy" }, { name = "entrant" }]';
  await page.getByLabel("Start one").fill(roster);
  await button(page, "Start").click();
  const ranking = page.getByLabel("Ranking");
  assert.match(await ranking.textContent(), /No game counts yet.*every line-up/);
  assert.equal(await ranking.locator("table").count(), 0);
  page.on("dialog", (dialog) => dialog.accept());
  await button(page, "Cancel").click();
  const forfeits = page.getByRole("region", { name: "Forfeits" });
  await forfeits.getByRole("link", { name: "Game 0" }).waitFor();

  await page.evaluate(() => sessionStorage.clear());
  await page.reload();
  await enterKey(page, entrantKey);
  await page.getByLabel("Bot", { exact: true }).waitFor();
  assert.match(await forfeits.textContent(), /clumsy.*Game 0.*only your own/);
  assert.equal(await forfeits.getByRole("link").count(), 0);
});

test("more tabs than a browser has connections do not hold up a move", async (t) => {
  const page = await openWithKey(t);
  await deal(page);
  for (let tabs = 1; tabs < 7; tabs++) {
    const tab = await page.context().newPage();
    await tab.goto(page.url());
    await untilHeadline(tab, "Turn 1: your move");
  }
  await move(page);
  await untilHeadline(page, "Turn 3: your move");
});
