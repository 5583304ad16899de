import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import { assertFits, button, hanabi, keyless, move, PHONE, untilHeadline } from "./stage.js";

const { open, folder, address } = keyless;

test("the ladder says how to start it, and then shows each name's versions as the command does", async (t) => {
  const page = await open(t, { hash: "#/ladder", viewport: PHONE, clock: true });
  await page.getByText(`hanabi ladder add NAME --server ${address()}`).waitFor();
  const ladder = (...flags) => JSON.parse(hanabi("ladder", ...flags, "--json", "--server", address()));
  ladder("open", "--deals", "2");
  ladder("add", "<i>ada", "--agent", "flawed");
  const [{ history }] = ladder("add", "<i>ada", "--agent", "piers").entries;
  await page.clock.fastForward(3000);
  await page.getByLabel("Standings").locator("td > b").nth(1).waitFor();
  const means = await page.getByLabel("Standings").locator("td > b").allTextContents();
  const errors = history.reverse().map(({ mean }, place) => Math.abs(mean.value - means[place]));
  assert.ok(errors.length === 2 && errors.every((error) => error < 0.006), `${means}`);
  await assertFits(page);
  await page.getByRole("link", { name: "version 1" }).click();
  await page.getByRole("heading", { name: "<i>ada, version 1" }).waitFor();
});

test("a profile is shown in words and can be played with, and another file is refused", async (t) => {
  const file = join(folder, "my bot.partner");
  const lesson = [
    "--agent",
    "rules",
    "--variant",
    "very-small",
    "--games",
    "40",
    "--effort",
    "1",
    "--seed",
    "web",
    "--json",
  ];
  const { findings } = JSON.parse(hanabi("learn", "--out", file, ...lesson));
  const page = await open(t, { hash: "#/profiles", viewport: PHONE });
  await page.getByLabel("Profile file").setInputFiles({ name: "x.partner", mimeType: "", buffer: Buffer.from("no") });
  assert.match(await page.getByRole("alert").textContent(), /not a profile/);
  await page.getByLabel("Profile file").setInputFiles(file);
  await page.getByRole("heading", { name: "my-bot" }).waitFor();
  assert.ok(findings.length > 0);
  const habits = await page.getByLabel("Habits").locator("li").allTextContents();
  assert.deepEqual(
    habits,
    findings.map(({ text }) => text),
  );
  assert.equal(await page.getByLabel("Does it help?").locator("tbody tr").count(), 3);
  await assertFits(page);
  await button(page, "Play with its imitation").click();
  await move(page);
  await untilHeadline(page, "Turn 3: your move");
});
