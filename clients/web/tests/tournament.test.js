import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import {
  assertFits,
  assertOnScreen,
  button,
  CLUMSY,
  hanabi,
  keyless,
  launch,
  PHONE,
  program,
  TIMID,
  until,
  untilHeadline,
  untilState,
} from "./stage.js";

const { open, folder, address, call, hold, connectBot } = keyless;

async function submit(page, roster) {
  await page.getByLabel("Start one").fill(roster);
  await button(page, "Start").click();
}

/** The text and shade of each cell of a heat map. */
function cells(page) {
  return page
    .locator(".heat tbody td")
    .evaluateAll((all) => all.map((cell) => [cell.textContent, cell.style.background]));
}

test("the heat map has the figures and shades of the full report, and a long name hides no score", async (t) => {
  const page = await open(t, { hash: "#/tournaments", viewport: PHONE });
  // Means over 8 deals are eighths, half of which are ties when they are rounded.
  const bots = `[{ agent = "piers", name = "${"long".repeat(9)}" }, { agent = "iggi" }, { agent = "outer" }]`;
  await submit(page, `format = "cross-play"\nvariant = "6-suits"\ndeals = 8\nseed = "web"\nbot = ${bots}`);
  await untilState(page.locator(".wide"), "finished");
  await page.locator(".scale").waitFor();
  await assertFits(page);
  await assertOnScreen(page.getByLabel("Ranking").locator("td b").first());
  assert.equal(await page.getByLabel("Self-play and cross-play").locator("tbody tr").count(), 3);

  const download = page.waitForEvent("download");
  await button(page, "Download the full report").click();
  const report = await page.context().newPage();
  await report.setContent(readFileSync(await (await download).path(), "utf8"));
  assert.equal((await cells(page)).length, 9);
  assert.deepEqual(await cells(page), await cells(report));

  await page.getByLabel("Bot", { exact: true }).selectOption("outer");
  const worst = page.getByLabel("Its worst games").locator("li");
  assert.equal(await worst.filter({ hasText: "outer" }).count(), 5);
  await worst.getByRole("link").first().scrollIntoViewIfNeeded();
  const scrolled = await page.evaluate("scrollY");
  await worst.getByRole("link").first().click();
  await untilHeadline(page, "Turn 1:");
  assert.match(await page.locator(".origin").textContent(), /Game \d+ of a tournament. Back to/);
  await page.getByRole("link", { name: "Back to the tournament" }).click();
  assert.equal(await page.getByLabel("Bot", { exact: true }).inputValue(), "outer");
  assert.ok(scrolled > 0);
  await until(async () => (await page.evaluate("scrollY")) === scrolled);
});

test("two versions are compared by partner, down to the first move that differs", async (t) => {
  const bots =
    '{ name = "v1", agent = "piers" }, { name = "v2", agent = "flawed" }, { agent = "iggi", partner = true }';
  const { hash, tournamentId } = await hold(`format = "pool"\ndeals = 20\nseed = "web"\nbot = [${bots}]`);
  const page = await open(t, { hash, viewport: PHONE });
  await untilState(page, "finished");
  const { value, low, high } = (await call("ArenaService/GetTournament", { tournamentId })).tournament.results
    .differences[0].points;
  const [lead, least, most] = [value, low, high].map((figure) => figure.toFixed(2));
  assert.equal(
    await page.locator(".gain").textContent(),
    `v2 is worse: -${lead} points a game (-${most} to -${least}).`,
  );
  await page.getByLabel("Baseline").selectOption("v2");
  assert.equal(
    await page.locator(".gain").textContent(),
    `v1 is better: +${lead} points a game (${least} to ${most}).`,
  );
  assert.match(await page.getByLabel("Comparison").locator("tbody").textContent(), new RegExp(`^iggi\\+${lead}`));

  await page.getByText("The games that changed most").click();
  const first = page.getByLabel("Games that changed most").locator("li").first();
  const [, turn, before, after] = /turn (\d+):v2: (.*), and scores.*v1: (.*), and scores/.exec(
    await first.textContent(),
  );
  assert.notEqual(before, after);
  await assertFits(page);
  await first.getByRole("link").last().click();
  await untilHeadline(page, new RegExp(`^Turn ${turn}: v1`));
});

test("a tournament whose terminal has stopped cannot be resumed here, and says what will work", async (t) => {
  const roster = join(folder, "terminal.toml");
  const bot = `{ name = "mine", jsonl = true, command = ${JSON.stringify(TIMID)} }`;
  writeFileSync(
    roster,
    `name = "Terminal"\nmode = "trusted"\nvariant = "very-small"\ndeals = 2\nbot = [${bot}, { name = "other" }]`,
  );
  const terminal = launch(t, ["tournament", roster, "--server", address()]);
  const page = await open(t, { hash: "#/tournaments?search=terminal", clock: true });
  await until(async () => (await call("ArenaService/ListTournaments", {})).tournaments?.[0].name === "Terminal");
  await page.clock.fastForward(3000);
  await page.getByRole("link", { name: "Terminal" }).click();
  await page.getByText("for other to connect").waitFor();
  terminal.kill("SIGINT");
  await once(terminal, "exit");
  await untilState(page, "paused");
  const flags = await page.locator(".connect code").textContent();
  assert.ok(await button(page, "Resume").isDisabled());

  connectBot(t, "other", TIMID);
  launch(t, ["tournament", roster, ...flags.split(" ")]);
  await untilState(page, "finished");
  assert.equal(await page.getByLabel("Ranking").locator("tbody tr").count(), 2);
  assert.equal(await page.getByRole("region", { name: "Forfeits" }).count(), 0);
});

test("a finished page follows a replay of its forfeits", async (t) => {
  const clumsy = connectBot(t, "mended", CLUMSY);
  const { hash, tournamentId } = await hold('variant = "very-small"\ndeals = 2\nbot = [{ name = "mended" }]');
  const page = await open(t, { hash, clock: true });
  await untilState(page, "finished");
  await page.getByLabel("Its first forfeits").waitFor();
  assert.match(await page.getByLabel("Ranking").textContent(), /seats not kept apart.*seen its own hand/);
  clumsy.kill();
  await once(clumsy, "exit");
  connectBot(t, "mended", TIMID);
  await call("ArenaService/ResumeTournament", { tournamentId, replayForfeits: true });
  await until(async () =>
    (await call("ArenaService/GetTournament", { tournamentId })).tournament.state.endsWith("FINISHED"),
  );
  await page.clock.fastForward(5000);
  await page.getByLabel("Its worst games").waitFor();
  assert.doesNotMatch(await page.locator("main").textContent(), /forfeit/i);
});

test("the ranking fills in while a quick outside bot has had only a few games", async (t) => {
  // It stops answering after 3,000 turns. Spread over all 200 games, those would end none.
  const answer = "(globalThis.turns = (globalThis.turns ?? 0) + 1) > 3000 ? '' : JSON.parse(turn).legal_moves.at(-1)";
  connectBot(t, "quick", program(answer));
  const { hash, tournamentId } = await hold(
    'deals = 200\nmove_seconds = 99\nbot = [{ name = "quick" }, { agent = "iggi" }]',
  );
  t.after(() => call("ArenaService/DeleteTournament", { tournamentId }));
  const page = await open(t, { hash });
  await page.getByLabel("Ranking").locator("table").waitFor();
  await untilState(page, "running");
});

test("a search takes numbers whole and ignores accents, and Back finds it and the typed roster", async (t) => {
  const year = new Date().getFullYear();
  for (const name of ["Round 1", "Round 3", "Round 13", "Round 31", "Café"])
    await hold(`name = "${name}"\ndeals = 1\nbot = [{ agent = "random" }]`);
  const page = await open(t, { hash: "#/tournaments" });
  const found = async (search, name) => {
    await page.getByLabel("Search").fill(search);
    await until(async () => (await page.locator(".tournament h2").allTextContents()).join() === name);
  };
  const day = new Date().toLocaleDateString("en-GB", { dateStyle: "medium" });
  await found("round 3", "Round 3");
  await found(`ROUND 1 ${day}`, "Round 1");
  await found(`cafe ${year}-`, "Café");
  await page.getByLabel("Start one").fill("name = 'half typed");
  await page.getByRole("link", { name: "Café" }).click();
  await page.getByRole("link", { name: "All tournaments" }).press("Enter");
  assert.equal(await page.getByLabel("Search").inputValue(), `cafe ${year}-`);
  assert.equal(await page.getByLabel("Start one").inputValue(), "name = 'half typed");
});

test("a forfeit shows its game and its cause, and leads to the replay", async (t) => {
  const roster = join(folder, "roster.toml");
  const bots = `[{ name = "clumsy", jsonl = true, command = ${JSON.stringify(CLUMSY)} }, { agent = "piers" }]`;
  const lineups = `[{ seats = ["clumsy", "piers"] }, { seats = ["piers"], ranked = false }]`;
  writeFileSync(roster, `name = "Faulty"\ndeals = 2\nbot = ${bots}\nlineup = ${lineups}`);
  hanabi("tournament", roster, "--server", address());

  const page = await open(t, { hash: "#/tournaments" });
  await page.getByRole("link", { name: "Faulty" }).click();
  const forfeits = page.getByRole("region", { name: "Forfeits" });
  assert.match(await forfeits.textContent(), /clumsy: 2 games forfeited by an illegal move.*Game 0: .*no slot 9/);
  assert.match(await page.getByLabel("Ranking").textContent(), /still weighs the same.*clumsyforfeited 2 of 2/);
  assert.match(await page.getByLabel("Line-ups").locator("tbody th").last().textContent(), /with itself.*not ranked/);
  await forfeits.getByRole("link").click();
  assert.match(await page.locator(".forfeit").textContent(), /clumsy forfeited game 0: on turn 1.*No move was made/);
  await page.goBack();
  await page.getByLabel("Its first forfeits").getByRole("link").last().click();
  await untilHeadline(page, "stopped early");
  assert.match(await page.locator(".forfeit").textContent(), /clumsy forfeited game 2: on turn 2, play 9 is illegal/);
});

test("a tournament that waits says so, and can be found, paused, cancelled and deleted", async (t) => {
  const list = await open(t, { hash: "#/tournaments", clock: true });
  await list.getByLabel("Search").fill(`patient ${new Date().getFullYear()}-`);
  const page = await open(t, { hash: "#/tournaments" });
  await submit(page, 'bot = [{ name = "guest", command = "python3 bot.py" }]');
  assert.match(await page.getByRole("alert").textContent(), /never runs a bot's command/);
  await submit(page, 'name = "Patient, command = none"\nbot = [{ name = "guest" }]');
  await page.getByText(`HANABI_SERVER=${address()}`).waitFor();
  assert.equal(await button(page, "Download").count(), 0);
  await list.clock.fastForward(3000);
  await untilState(list, "waiting");
  assert.equal(await list.locator(".tournament").count(), 1);
  assert.match(await list.locator(".tournament").textContent(), /Patient.*20\d\d.*waiting for guest/);

  const { x, y } = await button(page, "Pause").boundingBox();
  await page.mouse.click(x + 9, y + 9);
  await untilState(page, "paused");
  // However late a second tap comes, it finds nothing to press.
  assert.ok(await page.evaluate(`document.elementFromPoint(${x + 9}, ${y + 9}).disabled`));
  await button(page, "Resume").click();
  await untilState(page, "waiting");
  await button(page, "Cancel").click();
  await untilState(page, "cancelled");
  await button(page, "Delete").press("Enter");
  await page.getByLabel("Search").waitFor();
  await list.clock.fastForward(3000);
  await list.locator(".tournament").waitFor({ state: "detached" });
});
