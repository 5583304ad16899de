import assert from "node:assert/strict";
import { test } from "node:test";

import { BinaryReader } from "@bufbuild/protobuf/wire";

import {
  assertFits,
  assertOnScreen,
  assertTableInSight,
  button,
  deal,
  deck,
  DESKTOP,
  headline,
  keyless,
  latestMoves,
  move,
  otherCards,
  ownCards,
  PHONE,
  review,
  until,
  untilHeadline,
} from "./stage.js";

const { open, seat, call } = keyless;
const offers = async (page) => (await page.locator(".move-bar button").allTextContents()).slice(0, -1);

test("a person takes advice, asks who knows what, and makes the advised move", async (t) => {
  const page = await open(t, { viewport: PHONE });
  await deal(page);
  await button(page, "Show advice").click();
  await page.getByText("How epistemic (b) seems to play").waitFor();
  await assertOnScreen(button(page, "Make this move"));
  assert.equal(await page.locator(".odds .believed").count(), 5);
  const advice = await page.getByLabel("Advice").textContent();
  assert.match(advice, /1\. (Clue \w+ to epistemic \(b\)|Play slot \d)[^]*% likely: (?!b )/);
  assert.doesNotMatch(advice, /`/);
  await page.getByLabel("Ask any formula").fill("K[a] is(a,1,R1)");
  await button(page, /^Ask$/).click();
  assert.equal(await page.locator(".answer").textContent(), "false");
  await page.getByLabel("Ask any formula").fill("P[a] rank(a,1,1)");
  await button(page, /^Ask$/).click();
  await page
    .locator(".answer")
    .filter({ hasText: /^\d+%$/ })
    .waitFor();
  await page.getByLabel("Ask any formula").fill("K[a] (");
  await button(page, /^Ask$/).click();
  assert.match(await page.getByRole("alert").innerText(), /cannot be read[^]*\^/);
  await button(page, "Make this move").press("Enter");
  await untilHeadline(page, "Turn 3: your move");
  assert.match((await latestMoves(page)).join("|"), /^You \(a\) .*\|epistemic \(b\) /);
});

test("a seat's belief stands beside its knowledge, and an entry leads to the worlds that decide it", async (t) => {
  const { hashes, act } = await seat({
    deck: { cards: deck("01 11 21 31 02 13 43 14 22 03").map(({ suitIndex: suit, rank }) => ({ suit, rank })) },
  });
  // By the conventions this says to play the newest card, which does not play.
  await act(1, { clue: { seat: 1, colour: 0 } });
  await act(2, { clue: { seat: 0, rank: 1 } });
  const page = await open(t, { hash: hashes[0], viewport: PHONE });
  const rows = async (name) => {
    await button(page, name).click();
    return page.locator('.knows[aria-busy="false"] tbody').innerText();
  };
  assert.match(await rows("You (a)"), /^1\s+\?\s+playable\s+–/);
  assert.match(await rows("Player b"), /5\s+R\s*3\s+too little\s+playable, wrongly \(99%\)/);
  await button(page, "playable, wrongly").click();
  await assertOnScreen(page.locator(".answer"));
  assert.match(await page.locator("output").textContent(), /^B\[b\] playable\(b,5\) is unknown, and 99% likely/);
  assert.match(await page.locator(".worlds").innerText(), /Player b cannot tell it from world \d/);
  assert.ok((await page.locator(".worlds .changed").count()) > 0);
  await assertFits(page);
});

test("in the site's slot order, the hands, the moves and the advice all count from the newest card", async (t) => {
  const { hashes, act } = await seat({
    rules: { variant: "very-small" },
    deck: { text: "R1 R3 R2 R4 R1 R1 R2 R3 R4 R5" },
  });
  await act(1, { clue: { seat: 1, rank: 2 } });
  await act(2, { clue: { seat: 0, rank: 1 } });
  const page = await open(t, { hash: hashes[0] });
  await page.getByLabel("as on hanab.live").check();
  await page.reload();
  assert.match(await otherCards(page).first().getAttribute("aria-label"), /^Slot 1, red 4/);
  assert.match((await latestMoves(page)).join("|"), /to Player b, touching slot 2\|.*to you, touching slot 2$/);
  await button(page, "Show advice").click();
  assert.match(await page.locator(".move summary").first().textContent(), /Play slot 2/);
  assert.match(await page.locator(".odds tbody").last().innerText(), /^2\s+counted\s+100%/);
  await ownCards(page).last().click();
  await button(page, /^Play$/).click();
  await untilHeadline(page, "Turn 4");
  assert.equal((await latestMoves(page)).at(-1), "You (a) played the red 1 from slot 2");
});

test("a tab's title tells of one's turn, and the others are told who abandoned the game", async (t) => {
  const { hashes, act } = await seat({ seats: [{ name: "Ann" }, { name: "Bo" }], rules: { emptyClues: true } });
  const page = await open(t, { hash: hashes[1], clock: true });
  await untilHeadline(page, "waiting for Ann");
  assert.equal(await page.title(), "Hanabi arena");
  await act(1, { clue: { seat: 1, rank: 1 } });
  await until(async () => (await page.title()) === "● Your move · Hanabi arena");
  const [, , gameId, token] = hashes[0].split("/");
  await call("GameService/AbandonGame", { gameId, token });
  await page.clock.fastForward(2000);
  await untilHeadline(page, "Ann (a) ended the game early. Score 0.");
  await page.getByRole("link", { name: "Review this game" }).click();
  await button(page, "Next turn").click();
  await untilHeadline(page, "Ann (a) ended the game early.");
  assert.equal(await page.title(), "Hanabi arena");
});

test("a link that has lost its token says so, and leads back to the seat that this browser had", async (t) => {
  const page = await open(t);
  await deal(page);
  await page.goto(page.url().replace(/\/\w+$/, ""));
  await page.getByText("This link has no seat").waitFor();
  await page.getByRole("link", { name: "Return to your seat" }).click();
  await untilHeadline(page, "Turn 1: your move");
  await page.goBack();
  await button(page, "Only watch").click();
  await page.getByText("You are watching").waitFor();
});

test("no agent is described in a researcher's words, and the form outlasts a look at them", async (t) => {
  const page = await open(t);
  await page.getByLabel("Name of seat a").fill("Ann");
  await page.getByRole("link", { name: "Help" }).click();
  await page.getByText("This server's agents").click();
  const described = page.locator("details li");
  await described.first().waitFor();
  const { agents } = await call("AdvisorService/ListAgents", {});
  assert.equal(await described.count(), agents.length);
  const text = (await described.allTextContents()).join("\n");
  assert.deepEqual(
    agents.filter(({ description }) => text.includes(description)),
    [],
  );
  await page.goBack();
  assert.equal(await page.getByLabel("Name of seat a").inputValue(), "Ann");
});

test("two people play to the end of the deck, and names stay text", async (t) => {
  const name = "<img src=x onerror=alert(1)>";
  const host = await open(t, { viewport: PHONE });
  await host.getByLabel("Name of seat a").fill(name);
  await host.getByLabel("Player of seat b").selectOption("");
  await deal(host, "very-small");
  await assertOnScreen(button(host, "Copy"));
  await assertTableInSight(host);
  assert.equal(await host.locator(".unusual").textContent(), "Special rules: hands of 2; 3 clue tokens; 1 life.");
  const invite = new URL(await host.getByLabel("Link for Player b").inputValue());
  const guest = await open(t, { hash: invite.hash });
  await guest.locator(".others h3").filter({ hasText: name }).waitFor();
  assert.equal(await guest.locator("img").count(), 0);

  // One clues and the other discards, so the six cards of the deck last for twelve turns.
  const warnings = [];
  for (let turn = 1; turn <= 14; turn++) {
    const page = turn % 2 ? host : guest;
    await untilHeadline(page, `Turn ${turn}: your move`);
    warnings.push(...(await page.locator(".final-round").allTextContents()).map((text) => `${turn} ${text}`));
    await move(page);
  }
  assert.match(warnings.join("|"), /^13 The deck is empty.* 2 moves left.*\|14 .* 1 move left[^|]*$/);
  for (const page of [host, guest])
    await untilHeadline(page, "The deck ran out, and everyone had a last turn. Score 0.");
  assert.match((await latestMoves(host)).at(-1), /^Player b discarded the red/);
  assert.doesNotMatch(await host.locator(".meters").textContent(), /Moves left/);

  await host.getByRole("link", { name: "Review this game" }).click();
  await untilHeadline(host, "Turn 1:");
  await host.getByRole("link", { name: "Play", exact: true }).click();
  assert.match(await host.locator(".saved li").textContent(), /You \(a\), Player b.*20\d\d.*very-small · score 0/);
});

test("of two invite links, only the one that was copied last says so", async (t) => {
  const page = await open(t, { viewport: PHONE });
  await button(page, "Add a seat").click();
  for (const letter of "bc") await page.getByLabel(`Player of seat ${letter}`).selectOption("");
  await deal(page);
  const buttons = page.locator(".invite button");
  for (const copy of await buttons.all()) await copy.press("Enter");
  assert.deepEqual(await buttons.allTextContents(), ["Copy", "Copied"]);
});

test("a rank clue touches pink cards, and leaves that rank or any pink card", async (t) => {
  const page = await open(t);
  const clue = { type: 3, target: 1, value: 3 };
  const cards = deck("01 11 21 31 02 03 45 14 22 34");
  await review(page, { players: ["Ann", "Bo"], deck: cards, actions: [clue], options: { variant: "Pink (5 Suits)" } });
  await button(page, "Play on from here as Ann").click();
  await untilHeadline(page, "Turn 1: your move");
  assert.match(await page.locator(".variant-rules tbody tr").last().innerText(), /pink\s+3 2 2 2 1\s+pink\s+all/);

  await button(page, /^Slot 2, pink 5/).click();
  assert.deepEqual(await offers(page), [
    "Clue pink slot 2",
    "Clue 1 slot 2",
    "Clue 2 slots 2 and 4",
    "Clue 3 slots 1 and 2",
    "Clue 4 slots 2, 3 and 5",
    "Clue 5 slot 2",
  ]);
  await page.goBack();
  await button(page, "Next turn").click();
  await untilHeadline(page, "The record ends here");
  await page.getByLabel("Seen from").selectOption("b");
  const labels = await ownCards(page).evaluateAll((all) => all.map((card) => card.ariaLabel));
  assert.equal(labels[0], "Slot 1, hidden, may be any red, yellow, green or blue 3, or any pink");
  assert.equal(labels[2], "Slot 3, hidden, may be any red, yellow, green or blue 1, 2, 4 or 5");
  assert.equal(await ownCards(page).first().locator(".rank").textContent(), "?");
});

test("a typed variant is explained or refused, and a clue that touches nothing can be given", async (t) => {
  const page = await open(t);
  await page.getByLabel("Variant", { exact: true }).selectOption("");
  await page.getByLabel("Name of the variant").fill("Up or Down (5 Suits)");
  await page.getByRole("alert").filter({ hasText: "cannot play it" }).waitFor();
  await page.getByLabel("Name of the variant").fill("Color Blind (5 Suits)");
  await page.getByText("purple touches no card").waitFor();
  await button(page, "Deal").click();
  await otherCards(page).first().click();
  await button(page, "Clue green").click();
  await untilHeadline(page, "Turn 3");
  assert.equal((await latestMoves(page))[0], "You (a) clued green to epistemic (b), touching no card");
});

test("in Alternating Clues, the status says which kind of clue is due, in the game and in its review", async (t) => {
  const { hashes, act } = await seat({ rules: { variant: "alternating-clues-5", emptyClues: true } });
  const page = await open(t, { hash: hashes[0], viewport: PHONE, clock: true });
  const untilDue = (words) => page.locator(".status").getByText(words).waitFor();
  await untilDue("first clue may be a colour or a rank");
  await act(1, { clue: { seat: 1, colour: 0 } });
  await act(2, { discard: 1 });
  await page.clock.fastForward(2000);
  await untilHeadline(page, "Turn 3");
  await untilDue("next clue must be a rank");
  await assertTableInSight(page);
  await act(3, { clue: { seat: 1, rank: 1 } });
  await page.clock.fastForward(2000);
  await untilDue("next clue must be a colour");
  await button(page, "Abandon").click();
  await page.getByRole("link", { name: "Review this game" }).click();
  await button(page, "Next turn").click();
  await untilDue("next clue must be a rank");
});

test("with six seats, the own hand and the moves stay on the screen, and take one press of Tab", async (t) => {
  const page = await open(t, { viewport: PHONE });
  for (let seats = 2; seats < 6; seats++) await button(page, "Add a seat").click();
  await deal(page);
  await ownCards(page).first().click();
  await assertOnScreen(button(page, /^Play$/));
  await assertFits(page);
  await page.keyboard.press("Escape");
  await headline(page).focus();
  for (const key of ["Tab", "ArrowDown", "ArrowRight", "Enter", "Enter"]) await page.keyboard.press(key);
  await untilHeadline(page, "Turn 7: your move");
  const moves = await latestMoves(page);
  assert.equal(moves.length, 6);
  assert.match(moves[0], /^You \(a\) clued \w+ to epistemic \(b\), touching slots? .*2/);
  await assertTableInSight(page);
  await page.setViewportSize(DESKTOP);
  await assertTableInSight(page);
});

test("new games push out only finished ones", async (t) => {
  const page = await open(t);
  const finished = Array.from({ length: 25 }, (_, id) => ({ id: `${id}`, token: "", label: "Done", score: 1 }));
  const games = [...finished, { id: "old", token: "", label: "Still open" }];
  await page.evaluate((text) => localStorage.setItem("hanabi.v1.games", text), JSON.stringify(games));
  await deal(page);
  await page.goBack();
  await page.getByRole("link", { name: "Still open" }).waitFor();
  assert.equal(await page.getByRole("link", { name: "Done" }).count(), 20);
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
