import assert from "node:assert/strict";
import { test } from "node:test";

import { button, CLUMSY, deal, enterKey, keyed, move, TIMID, until, untilHeadline, untilState } from "./stage.js";

const { open, start, kill, connectBot, call, hold, changeKeys, key, entrantKey } = keyed;

/** The server takes up to a second to read a new key. */
async function enterWhenKnown(page, newKey) {
  await until(() => call("AdvisorService/ListAgents", {}, newKey).catch(() => false));
  await enterKey(page, newKey);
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

  await button(page, "Abandon").click();
  await guest.getByText("ask your host for a new link").waitFor();
  assert.equal(await guest.locator(".status .button").count(), 0);
  await page.getByRole("link", { name: "New game" }).waitFor();
});

async function newTab(page, hash = "") {
  const tab = await page.context().newPage();
  await tab.goto(new URL(`/${hash}`, page.url()).href);
  return tab;
}

test("a new tab borrows the key of an open one and stores none, and asks only once no tab has it", async (t) => {
  const first = await open(t);
  const early = await newTab(first);
  await early.getByLabel("API key").waitFor();
  await enterKey(first, key);
  await early.getByLabel("API key").waitFor({ state: "detached" });
  await early.close();

  const second = await newTab(first);
  await deal(second);
  assert.ok(!(await second.evaluate("JSON.stringify([localStorage, sessionStorage])")).includes(key));
  await first.close();
  const third = await newTab(second, new URL(second.url()).hash);
  await third.getByRole("link", { name: "Ladder" }).click();
  await third.getByText("No ladder yet").waitFor();
  await second.close();
  await third.reload();
  assert.match(await third.getByRole("alert").textContent(), /needs an API key/);
});

test("a tab that wants another key does not borrow the old one, nor does any borrow a revoked one twice", async (t) => {
  const { hash } = await hold('deals = 1\nbot = [{ agent = "random" }]');
  const lender = await open(t, { hash: "#/profiles" });
  await enterWhenKnown(lender, changeKeys("add", "stranger"));
  await lender.getByRole("link", { name: "Help" }).click();
  const tab = await newTab(lender, hash);
  await button(tab, "Use another key").click();
  await enterKey(tab, key);
  await untilState(tab, "finished");
  await tab.close();

  const revoked = JSON.parse(await lender.evaluate('sessionStorage.getItem("hanabi.v1.key")'));
  changeKeys("revoke", "stranger");
  await until(() => call("AdvisorService/ListAgents", {}, revoked).then(() => false, Boolean));
  const late = await newTab(lender, hash);
  assert.match(await late.getByRole("alert").textContent(), /needs an API key/);
});

test("a guest waits out the replacement of the host's key, and is asked for none", async (t) => {
  const host = await open(t);
  await enterWhenKnown(host, changeKeys("add", "club"));
  await host.getByLabel("Player of seat b").selectOption("");
  await deal(host);
  const guest = await open(t, { hash: new URL(await host.getByLabel("Link for Player b").inputValue()).hash });
  await untilHeadline(guest, "waiting for");
  changeKeys("revoke", "club");
  assert.match(await guest.getByRole("alert").textContent(), /host has been revoked/);
  assert.equal(await guest.getByLabel("API key").count(), 0);
  await untilHeadline(host, "Waiting for the host's new key");
  assert.equal(await host.locator('.card[aria-disabled="false"]').count(), 0);
  changeKeys("add", "club");
  await move(host);
  await untilHeadline(guest, "Turn 2: your move");
  assert.equal(await guest.getByRole("alert").count(), 0);
});

test("an entrant with a new key and another name for its bot sees the contest wait, and then all its games", async (t) => {
  const bots = '[{ name = "champion" }, { name = "late" }]';
  const { hash } = await hold(`name = "Cup"\nvariant = "very-small"\ndeals = 60\nbot = ${bots}`);
  const organiser = await openWithKey(t, { hash });
  assert.match(await organiser.locator(".connect").textContent(), /each entrant one of its own.*Keep yours/);
  assert.doesNotMatch(await organiser.locator(".connect").textContent(), /your key/);
  await organiser.close();

  const lateKey = changeKeys("add", "late");
  const page = await open(t, { hash: "#/tournaments" });
  await enterWhenKnown(page, lateKey);
  await page.getByRole("link", { name: "Cup" }).waitFor();
  await page.evaluate(() => sessionStorage.clear());
  connectBot(t, "champion", TIMID, entrantKey);
  await until(async () =>
    (await call("ArenaService/ListTournaments", { withEntered: true }, entrantKey)).tournaments?.some(
      ({ name }) => name === "Cup",
    ),
  );
  await page.reload();
  await enterKey(page, entrantKey);
  await page.getByRole("link", { name: "Cup" }).click();
  assert.match(await page.locator(".connect").textContent(), /Start your bot.*your key/);

  connectBot(t, "late", TIMID, lateKey);
  await untilState(page, "finished");
  await page.getByText("All its games").click();
  const links = page.getByLabel("All its games").getByRole("link");
  await links.last().waitFor();
  assert.equal(await links.count(), 60);
  await links.last().click();
  await untilHeadline(page, "Turn 1: champion");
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
