// The viewer's page in headless Chromium. Screenshots go to target/screenshots.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { chromium } from "playwright-core";

const BINARY = join(process.env.CARGO_TARGET_DIR ?? "target", "release/goldtail");
const HOSTILE_NAME = "<img src=x onerror=alert(1)>'\u001b[2J";
const folder = mkdtempSync(join(tmpdir(), "goldtail-"));
/** @type {import("node:child_process").ChildProcess[]} */
const children = [];
/** @type {import("playwright-core").Browser} */
let browser;
let viewer = "";

/**
 * Starts a command, and returns the address that it prints.
 * @param {string[]} words
 * @returns {Promise<string>}
 */
async function start(...words) {
  const child = spawn(BINARY, [...words, "--port", "0"]);
  children.push(child);
  let printed = "";
  while (!printed.includes("\n")) printed += await once(child.stderr, "data");
  return printed.match(/http:\S+/)[0];
}

/**
 * Opens a page that must raise no error and ask for nothing from elsewhere.
 * @param {import("node:test").TestContext} context
 * @param {string} url
 * @param {import("playwright-core").BrowserContextOptions} options
 */
async function open(context, url, options = {}) {
  const page = await browser.newPage({
    permissions: ["clipboard-read", "clipboard-write"],
    ...options,
  });
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on(
    "request",
    (request) => request.url().includes(new URL(url).origin) || faults.push(request.url()),
  );
  context.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  return page;
}

before(async () => {
  const arena = (/** @type {string[]} */ ...words) =>
    execFileSync(BINARY, ["arena", "--nodes", "1000", "--out", folder, ...words]);
  arena("search", `greedy,name=${HOSTILE_NAME}`, "--games", "4");
  for (const mode of ["royale", "wrapped", "snail", "gold"])
    arena("search", "planner", "hunter", "evolve", "--games", "1", "--mode", mode);
  writeFileSync(join(folder, "broken.jsonl"), "not a log");
  viewer = await start("view", folder);
  const executablePath = execFileSync("which", [process.env.CHROMIUM ?? "chromium"], {
    encoding: "utf8",
  }).trim();
  browser = await chromium.launch({ executablePath });
});

after(async () => {
  await browser?.close();
  for (const child of children) child.kill();
  rmSync(folder, { recursive: true });
});

test("the list filters by result and shows names as text", async (context) => {
  const page = await open(context, viewer);
  await page.getByText("9 of 9 games").waitFor();
  await page.getByText("not valid JSON").waitFor();
  await page.screenshot({ path: "target/screenshots/list.png" });
  await page.getByLabel("Snake").selectOption(HOSTILE_NAME);
  await page.getByLabel("Result").selectOption("lost");
  assert.equal(await page.locator("#count").textContent(), "4 of 9 games");
  await page.getByLabel("Result").selectOption("won");
  assert.equal(await page.locator("#count").textContent(), "0 of 9 games");
  assert.equal(await page.locator("main img").count(), 0);
});

test("keys, the slider and links move through a game", async (context) => {
  const page = await open(context, `${viewer}#game=standard-1-0.jsonl&turn=5`);
  const turn = (/** @type {number} */ number) => page.getByText(`Turn ${number} of`).waitFor();
  await turn(5);
  for (const key of ["ArrowRight", "ArrowRight", "ArrowLeft"]) await page.keyboard.press(key);
  await page.waitForURL(/turn=6/);
  await page.reload();
  await turn(6);
  await page.getByLabel("Turn").fill("3");
  await turn(3);
  await page.keyboard.press("Home");
  await page.keyboard.press("Space");
  await page.getByText(/Turn [1-9]\d* of/).waitFor();
  await page.getByRole("button", { name: "Pause" }).click();

  await page.locator(".chart .loss").waitFor({ state: "attached" });
  const verdict = await page.locator("#verdict").textContent();
  assert.ok(verdict.startsWith(`${HOSTILE_NAME} lost on turn`), verdict);
  await page.keyboard.press("l");
  await turn(Number(verdict.match(/turn (\d+)/)[1]));
  assert.equal(await page.locator("main img").count(), 0);
});

test("a turn can be copied as curl and saved as a fixture", async (context) => {
  const page = await open(context, `${viewer}#game=standard-1-0.jsonl&turn=4`);
  const snake = await start("serve", "--think-ms", "5");
  await page.getByRole("button", { name: "Copy as curl" }).click();
  await page.getByText("Copied").waitFor();
  const command = await page.evaluate(() => navigator.clipboard.readText());
  assert.match(command, /^[ -~]+$/);
  const reply = execFileSync("sh", [
    "-c",
    command.replace("http://127.0.0.1:8080", `-s --noproxy '*' ${snake}`),
  ]);
  assert.ok(JSON.parse(reply).move);

  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: "Save as fixture" }).click(),
  ]);
  const fixture = JSON.parse(readFileSync(await download.path(), "utf8"));
  assert.deepEqual(
    [fixture.turn, fixture.you.name, fixture.allowed.length > 0],
    [4, HOSTILE_NAME, true],
  );
});

for (const [mode, turn, colorScheme, width, pieces] of [
  ["royale", 60, "light", 1280, ".hazard"],
  ["wrapped", 40, "dark", 1280, ".seam"],
  ["snail", 20, "dark", 390, ".depth"],
  ["gold", 60, "light", 390, ".wall"],
]) {
  test(`${mode} is drawn, ${colorScheme}, ${width} wide`, async (context) => {
    const page = await open(context, `${viewer}#game=${mode}-1-0.jsonl&turn=${turn}&snake=0`, {
      colorScheme,
      viewport: { width, height: 800 },
    });
    for (const selector of [pieces, ".land", ".route", ".chart path"])
      await page.locator(selector).first().waitFor({ state: "attached" });
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    await page.screenshot({ path: `target/screenshots/${mode}.png`, fullPage: true });
  });
}

test("a watched match shows its game and its standings", async (context) => {
  const page = await open(
    context,
    await start("arena", "planner", "greedy", "--watch", "--forever", "--pace-ms", "2"),
  );
  await page.locator(".board .snake").first().waitFor();
  await page.locator("#standings").getByText("greedy").waitFor();
  await page.screenshot({ path: "target/screenshots/live.png" });
});
