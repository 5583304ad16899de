import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { assertFits, button, headline, PHONE, settled, stage } from "./stage.js";

const { open, folder } = stage();

/** The first moves of a game between two agents, as a hanab.live file. */
function shortGame() {
  const flags = ["eval", "--agent", "epistemic", "--games", "1", "--seed", "web", "--save-worst", folder];
  execFileSync(process.env.HANABI_BIN ?? "hanabi", flags, { stdio: "ignore" });
  const game = JSON.parse(readFileSync(join(folder, "deal-0.json"), "utf8"));
  return JSON.stringify({ ...game, actions: game.actions.slice(0, 4) });
}

test("a dropped game is reviewed from any seat, and played on from any turn", async (t) => {
  const page = await open(t, { hash: "#/review", viewport: PHONE });
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "game.json"));
    return transfer;
  }, shortGame());
  await page.locator(".drop").dispatchEvent("drop", { dataTransfer });
  await page.locator('[aria-label="Expected score"][aria-busy="false"]').waitFor();
  assert.equal((await page.locator(".plot polyline").getAttribute("points")).split(" ").length, 4);
  await assertFits(page);

  await button(page, "Next turn").click();
  await headline(page).filter({ hasText: "Turn 2:" }).waitFor();
  assert.equal(await page.getByRole("button", { name: /hidden/ }).count(), 0);
  await page.getByLabel("Seen from").selectOption("1");
  await page.locator(".hand.own").waitFor();
  assert.equal(await page.getByRole("button", { name: /hidden/ }).count(), 5);
  await button(page, "Play on from here").click();
  assert.match((await settled(page)).text, /^Turn 2: your move/);
});

test("pasted text that is no game gets the server's explanation", async (t) => {
  const page = await open(t, { hash: "#/review" });
  await page.getByLabel("Game text").fill('{"players": ["one", "two"]}');
  await button(page, "Review").click();
  assert.match(await page.getByRole("alert").textContent(), /`deck` is missing/);
});

test("a tournament shows its ranking, its heat map and its worst games", async (t) => {
  const page = await open(t, { hash: "#/tournaments", viewport: PHONE });
  await page
    .getByLabel("Start one")
    .fill('format = "cross-play"\ndeals = 20\nbot = [{ agent = "epistemic" }, { agent = "random" }]');
  await button(page, "Start").click();
  await page.locator(".state").filter({ hasText: "finished" }).waitFor();
  assert.deepEqual(await page.locator(".ranking tbody th").allTextContents(), ["epistemic", "random"]);
  assert.equal(await page.locator(".heat tbody td").count(), 4);
  await assertFits(page);
  await page
    .getByRole("link", { name: /^Game \d+, score 0/ })
    .first()
    .click();
  await headline(page).filter({ hasText: "Turn 1:" }).waitFor();
});
