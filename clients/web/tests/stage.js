// A real server and a real browser, and the steps that several tests share.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before } from "node:test";

import { chromium } from "playwright-core";

const QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];
export const PHONE = { width: 375, height: 760 };
const DESKTOP = { width: 1280, height: 800 };

export function stage() {
  const folder = mkdtempSync(join(tmpdir(), "hanabi-web-"));
  let browser, server;
  let address = "127.0.0.1:0";

  async function start() {
    const flags = ["serve", "--listen", address, "--db", join(folder, "games.db")];
    server = spawn(process.env.HANABI_BIN ?? "hanabi", flags, { stdio: ["ignore", "pipe", "ignore"] });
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

  /** A page in a browser context of its own. Unless `outages`, the test fails on any console error. */
  async function open(test, { hash = "", viewport = DESKTOP, outages = false } = {}) {
    const context = await browser.newContext({ viewport, reducedMotion: "reduce" });
    const page = await context.newPage();
    const problems = [];
    page.setDefaultTimeout(120_000);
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

  return { open, start, kill, folder };
}

export const button = (page, name) => page.getByRole("button", { name }).first();
export const headline = (page) => page.locator(".status h1");

/** Waits for the page's turn or the end, and gives the headline. */
export async function settled(page, ...others) {
  const ready = (one) => headline(one).filter({ hasText: /your move|Score/ });
  for (;;) {
    for (const one of [page, ...others]) {
      const [text] = await ready(one).allTextContents();
      if (text) return { page: one, text };
    }
    await page.waitForTimeout(15);
  }
}

/** Makes a harmless move through the cards: a discard if one is allowed, and otherwise a clue. */
export async function move(page, headlineBefore) {
  await page.locator(".hand.own .card").first().click();
  await button(page, /^Play$/).waitFor();
  if ((await button(page, /^Discard$/).count()) === 0) await page.locator(".others .card").first().click();
  await button(page, /^(Discard|Clue \d)$/).click();
  await headline(page).filter({ hasNotText: headlineBefore }).waitFor();
}

export async function assertFits(page) {
  assert.equal(await page.evaluate("document.documentElement.scrollWidth"), page.viewportSize().width);
}
