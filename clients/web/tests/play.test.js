import assert from "node:assert/strict";
import { test } from "node:test";

import { BinaryReader } from "@bufbuild/protobuf/wire";

import { assertFits, button, headline, move, PHONE, settled, stage } from "./stage.js";

const { open, start, kill } = stage();

test("a person plays a whole game with an agent, takes advice and reviews it", async (t) => {
  const page = await open(t);
  await button(page, "Deal").click();
  await settled(page);
  await button(page, "Show advice").click();
  await page.locator(".move .expected").first().waitFor();
  assert.equal(await page.locator(".odds tbody tr").count(), 10);
  await page.getByText("How seat b is read").waitFor();
  await button(page, /^What .* knows$/).click();
  await page.locator('.knows[aria-busy="false"]').waitFor();
  assert.equal(await page.locator(".knows tbody tr").count(), 5);
  await page.getByLabel("Ask any formula").fill("K[a] is(a,1,R1)");
  await button(page, /^Ask$/).click();
  assert.equal(await page.locator(".answer").textContent(), "false");
  await page.getByLabel("Ask any formula").fill("K[a] (");
  await button(page, /^Ask$/).click();
  assert.match(await page.getByRole("alert").textContent(), /\^/);
  await button(page, "Make this move").click();
  await button(page, "Hide advice").click();
  await headline(page).filter({ hasNotText: "Turn 1:" }).waitFor();

  for (let { text } = await settled(page); !text.includes("Score"); { text } = await settled(page))
    await move(page, text);
  assert.ok((await page.locator(".log li").count()) > 3);
  await page.getByRole("link", { name: "Review this game" }).click();
  await headline(page).filter({ hasText: "Turn 1:" }).waitFor();
});

test("two people play a whole game in two browsers, and names stay text", async (t) => {
  const name = "<img src=x onerror=alert(1)>";
  const host = await open(t);
  await host.getByLabel("Name of seat a").fill(name);
  await host.getByLabel("Player of seat b").selectOption("");
  await button(host, "Deal").click();
  const invite = new URL(await host.getByLabel("Link for Seat b").inputValue());
  const guest = await open(t, { hash: invite.hash, viewport: PHONE });
  await guest.locator(".others h3").filter({ hasText: name }).waitFor();
  assert.equal(await guest.locator("img").count(), 0);
  await assertFits(guest);

  for (let next = await settled(host, guest); !next.text.includes("Score"); next = await settled(host, guest)) {
    await move(next.page, next.text);
  }
  const ends = [(await settled(host)).text, (await settled(guest)).text];
  assert.deepEqual(ends, ["The game is over. Score 0.", "The game is over. Score 0."]);
});

test("the browser is sent no card of its own hand", async (t) => {
  const page = await open(t);
  const reply = page.waitForResponse(/\/Observe$/);
  await button(page, "Deal").click();
  const frames = await (await reply).body();
  const [own, partner] = handsIn(frames.subarray(5, 5 + frames.readUInt32BE(1)));
  assert.deepEqual([own, partner], [Array(5).fill(false), Array(5).fill(true)]);
});

/** For each hand of an ObserveResponse, whether each card has an identity. */
function handsIn(bytes) {
  const [observation] = fields(bytes, 1);
  return fields(observation, 13).map((hand) => fields(hand, 1).map((card) => fields(card, 2).length > 0));
}

function fields(bytes, number) {
  const reader = new BinaryReader(bytes);
  const found = [];
  while (reader.pos < reader.len) {
    const [field, type] = reader.tag();
    if (field === number) found.push(reader.bytes());
    else reader.skip(type);
  }
  return found;
}

test("a game is played by keyboard, and survives a reload and a killed server", async (t) => {
  const page = await open(t, { outages: true });
  await page.getByLabel("Name of seat a").press("Enter");
  await settled(page);
  await page.locator(".others .card").last().focus();
  for (const key of ["Enter", "Tab", "Enter"]) await page.keyboard.press(key);
  await headline(page).filter({ hasText: "Turn 3: your move" }).waitFor();
  await page.reload();
  await headline(page).filter({ hasText: "Turn 3: your move" }).waitFor();

  await kill();
  await headline(page).filter({ hasText: "Reconnecting" }).waitFor();
  await start();
  await move(page, (await settled(page)).text);
  await headline(page).filter({ hasText: "Turn 5: your move" }).waitFor();
});
