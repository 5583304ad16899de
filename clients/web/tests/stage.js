// A real server and a real browser, and the steps that several tests share.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before } from "node:test";

import { chromium } from "playwright-core";

const QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];
export const PHONE = { width: 390, height: 760 };
export const DESKTOP = { width: 1280, height: 800 };

const BINARY = process.env.HANABI_BIN ?? "hanabi";

export function hanabi(...flags) {
  return execFileSync(BINARY, flags, { encoding: "utf8", stdio: ["ignore", "pipe", "ignore"] });
}

/** A program for `hanabi bot --jsonl`, whose every move is illegal. */
export const CLUMSY = [
  process.execPath,
  "-e",
  "readline.createInterface(process.stdin).on('line', () => console.log('play 9'))",
];

/** With `keys`, the server wants an API key: an organiser's `key`, or `entrantKey`. */
export function stage({ keys = false } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "hanabi-web-"));
  const access = keys ? ["--keys", join(folder, "keys")] : [];
  const addKey = (...flags) => (keys ? hanabi("keys", "add", ...flags, ...access).trim() : undefined);
  const [key, entrantKey] = [addKey("host", "--organiser"), addKey("entrant")];
  let browser, server;
  let address = "127.0.0.1:0";

  async function start() {
    const flags = ["serve", "--listen", address, "--db", join(folder, "games.db"), ...access];
    server = spawn(BINARY, flags, { stdio: ["ignore", "pipe", "ignore"] });
    const [line] = await once(server.stdout, "data");
    address = /127\.0\.0\.1:\d+/.exec(line)[0];
  }

  async function kill() {
    server.kill("SIGKILL");
    await once(server, "exit");
  }

  before(async () => {
    await start();
    browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: QUIET });
  });
  after(async () => {
    await browser?.close();
    await kill();
    rmSync(folder, { recursive: true });
  });

  /** Connects a program that reads lines as a bot, until the test ends. */
  function connectBot(test, name, command, apiKey) {
    const flags = ["bot", "--name", name, "--server", address, "--jsonl", "--", ...command];
    const bot = spawn(BINARY, flags, { stdio: "ignore", env: { ...process.env, HANABI_API_KEY: apiKey } });
    test.after(() => bot.kill());
  }

  /**
   * A page in a browser context of its own. Unless `outages`, the test fails on any console error. With `clock`, the
   * test can skip the page's waits.
   */
  async function open(test, { hash = "", viewport = DESKTOP, outages = false, clock = false } = {}) {
    const context = await browser.newContext({ viewport, reducedMotion: "reduce" });
    if (clock) await context.clock.install();
    const page = await context.newPage();
    const problems = [];
    page.setDefaultTimeout(60_000);
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("console", (message) => {
      if (message.type() === "error" && !(outages && message.text().includes("net::ERR")))
        problems.push(message.text());
    });
    page.on("request", (request) => {
      if (new URL(request.url()).host !== address) problems.push(`loaded ${request.url()}`);
    });
    test.after(async () => {
      await context.close();
      assert.deepEqual(problems, []);
    });
    await page.goto(`http://${address}/${hash}`);
    return page;
  }

  return { open, start, kill, connectBot, folder, key, entrantKey, address: () => address };
}

export const button = (page, name) => page.getByRole("button", { name }).first();
export const headline = (page) => page.locator(".status h1");

export const untilHeadline = (page, hasText) => headline(page).filter({ hasText }).waitFor();
export const ownCards = (page) => page.locator(".hand.own .card");
export const otherCards = (page) => page.locator(".others .card");

/** Deals a game against the default agent, and waits for the first turn. */
export async function deal(page, variant = "standard") {
  await page.getByLabel("Variant", { exact: true }).selectOption(variant);
  await button(page, "Deal").click();
  await untilHeadline(page, "Turn 1: your move");
}

/** Makes a harmless move through the cards: a discard if one is allowed, and otherwise a clue. */
export async function move(page) {
  await ownCards(page).first().click();
  await button(page, /^Play$/).waitFor();
  if ((await button(page, /^Discard$/).count()) === 0) await otherCards(page).first().click();
  await button(page, /^(Discard|Clue \d)/).click();
}

/** Opens a hanab.live game in the review, as a file. */
export async function review(page, game, encoding = "utf8") {
  await page.getByRole("link", { name: "Review", exact: true }).click();
  const buffer = Buffer.from((encoding === "utf16le" ? "\ufeff" : "") + JSON.stringify(game), encoding);
  await page.getByLabel("Game file").setInputFiles({ name: "game.json", mimeType: "application/json", buffer });
  await untilHeadline(page, "Turn 1:");
}

/** A five-suit deck that starts with `top`, which is written as suit and rank: "01 43". */
export function deck(top) {
  const rest = [0, 1, 2, 3, 4].flatMap((suit) => [1, 1, 1, 2, 2, 3, 3, 4, 4, 5].map((rank) => `${suit}${rank}`));
  for (const card of top.split(" ")) rest.splice(rest.indexOf(card), 1);
  return [...top.split(" "), ...rest].map(([suit, rank]) => ({ suitIndex: Number(suit), rank: Number(rank) }));
}

export async function assertOnScreen(locator) {
  const [box, screen] = [await locator.boundingBox(), locator.page().viewportSize()];
  assert.ok(box.x >= 0 && box.x + box.width <= screen.width, `${locator} is beside the screen`);
  assert.ok(box.y >= 0 && box.y + box.height <= screen.height, `${locator} is above or below the screen`);
}

/** What a player needs in order to move, without scrolling. */
export async function assertTableInSight(page) {
  for (const part of [".status", ".board", ".hand.own"]) await assertOnScreen(page.locator(part));
}

export async function assertFits(page) {
  assert.equal(await page.evaluate("document.documentElement.scrollWidth"), page.viewportSize().width);
}
