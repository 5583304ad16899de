// One real browser and two real servers, which all tests share, and the steps that several of them take.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { setTimeout } from "node:timers/promises";

import { chromium } from "playwright-core";

const QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];
export const PHONE = { width: 360, height: 640 };
export const DESKTOP = { width: 1280, height: 800 };

const PATIENCE_MS = 60_000;
const BINARY = process.env.HANABI_BIN ?? "hanabi";

export function hanabi(...flags) {
  return execFileSync(BINARY, flags, { encoding: "utf8", stdio: ["ignore", "pipe", "ignore"] });
}

/** A program for `hanabi bot --jsonl` that answers each `turn` with this JavaScript. */
export function program(answer) {
  const script = `readline.createInterface(process.stdin).on('line', (turn) => console.log(${answer}))`;
  return [process.execPath, "-e", script];
}
/** Its every move is illegal. */
export const CLUMSY = program("'play 9'");
/** It never risks a life. */
export const TIMID = program("JSON.parse(turn).legal_moves.at(-1)");

/** Runs the program until the test ends. */
export function launch(test, flags, apiKey) {
  const child = spawn(BINARY, flags, { stdio: "ignore", env: { ...process.env, HANABI_API_KEY: apiKey } });
  test.after(() => child.kill());
  return child;
}

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: QUIET });

/** With `keys`, the server wants an API key: an organiser's `key`, or `entrantKey`. */
async function stage({ keys = false } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "hanabi-web-"));
  const access = keys ? ["--keys", join(folder, "keys")] : [];
  const changeKeys = (...flags) => (keys ? hanabi("keys", ...flags, ...access).trim() : undefined);
  const [key, entrantKey] = [changeKeys("add", "host", "--organiser"), changeKeys("add", "entrant")];
  let server;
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

  /** Connects a program that reads lines as a bot, until the test ends. */
  function connectBot(test, name, command, apiKey) {
    return launch(test, ["bot", "--name", name, "--server", address, "--jsonl", "--", ...command], apiKey);
  }

  /** Makes a call such as "GameService/Act", as some other program would. */
  async function call(method, request, apiKey = key) {
    const headers = { "content-type": "application/json", ...(apiKey && { authorization: `Bearer ${apiKey}` }) };
    const body = JSON.stringify(request);
    const reply = await fetch(`http://${address}/hanabi.v1.${method}`, { method: "POST", headers, body });
    const answer = await reply.json();
    assert.ok(reply.ok, answer.message);
    return answer;
  }

  /** Deals a game for people alone. Gives each seat's address, and a way to move for it. */
  async function seat(request) {
    const { game, seatTokens } = await call("GameService/CreateGame", { seats: [{}, {}], ...request });
    const act = (turn, move) =>
      call("GameService/Act", { gameId: game.gameId, token: seatTokens[(turn - 1) % seatTokens.length], turn, move });
    return { hashes: seatTokens.map((token) => `#/play/${game.gameId}/${token}`), act };
  }

  /** Starts a tournament, and gives its id and its address. */
  async function hold(roster) {
    const { tournamentId } = (await call("ArenaService/CreateTournament", { roster })).tournament;
    return { tournamentId, hash: `#/tournaments/${tournamentId}` };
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
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("dialog", (dialog) => dialog.accept());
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

  await start();
  return {
    open,
    start,
    kill,
    connectBot,
    call,
    seat,
    hold,
    changeKeys,
    folder,
    key,
    entrantKey,
    address: () => address,
  };
}

export const [keyless, keyed] = await Promise.all([stage(), stage({ keys: true })]);

after(async () => {
  await browser.close();
  for (const { kill, folder } of [keyless, keyed]) {
    await kill();
    rmSync(folder, { recursive: true });
  }
});

/** Waits for something that no page shows. */
export async function until(isSo) {
  const deadline = AbortSignal.timeout(PATIENCE_MS);
  while (!(await isSo())) await setTimeout(50, undefined, { signal: deadline });
}

export const button = (page, name) => page.getByRole("button", { name }).first();
export const headline = (page) => page.locator(".status h1");

export const untilHeadline = (page, hasText) => headline(page).filter({ hasText }).waitFor();
export const untilState = (page, hasText) => page.locator(".state").filter({ hasText }).waitFor();
export const latestMoves = (page) => page.getByLabel("Latest moves").locator("li").allTextContents();
export const ownCards = (page) => page.locator(".hand.own .card");
export const otherCards = (page) => page.locator(".others .card");

/** Deals a game against the default agent, and waits for the first turn. */
export async function deal(page, variant = "standard") {
  await page.getByLabel("Variant", { exact: true }).selectOption(variant);
  await button(page, "Deal").click();
  await untilHeadline(page, "Turn 1: your move");
}

/** Makes a harmless move: a discard if one is allowed, and otherwise a clue. Taps this quick would pass for double taps. */
export async function move(page) {
  await ownCards(page).first().and(page.locator('[aria-disabled="false"]')).press("Enter");
  await button(page, /^Play$/).waitFor();
  if ((await button(page, /^Discard$/).count()) === 0) await otherCards(page).first().press("Enter");
  await button(page, /^(Discard|Clue \d)/).press("Enter");
}

export async function enterKey(page, typed) {
  await page.getByLabel("API key").fill(typed);
  await page.getByLabel("API key").press("Enter");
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
