import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { assertFits, assertOnScreen, button, CLUMSY, hanabi, PHONE, stage, untilHeadline } from "./stage.js";

const { open, folder, address } = stage();
const untilState = (page, hasText) => page.locator(".state").filter({ hasText }).waitFor();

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
  await untilState(page, "finished");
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
  await worst.getByRole("link").first().click();
  await untilHeadline(page, "Turn 1:");
  assert.match(await page.locator(".origin").textContent(), /Game \d+ of a tournament. Back to/);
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
  page.on("dialog", (dialog) => dialog.accept());
  await submit(page, 'bot = [{ name = "guest", command = "python3 bot.py" }]');
  assert.match(await page.getByRole("alert").textContent(), /never runs a bot's command/);
  await submit(page, 'name = "Patient, command = none"\nbot = [{ name = "guest" }]');
  await page.getByText(`HANABI_SERVER=${address()}`).waitFor();
  assert.equal(await button(page, "Download").count(), 0);
  await list.clock.fastForward(3000);
  await untilState(list, "waiting");
  assert.equal(await list.locator(".tournament").count(), 1);
  assert.match(await list.locator(".tournament").textContent(), /Patient.*20\d\d.*waiting for guest/);

  await button(page, "Pause").click();
  await untilState(page, "paused");
  await button(page, "Cancel").click();
  await untilState(page, "cancelled");
  await button(page, "Delete").click();
  await page.getByLabel("Search").waitFor();
  await list.clock.fastForward(3000);
  await list.locator(".tournament").waitFor({ state: "detached" });
});
