// Starts the program's server and a browser, and plays on the page as a person does.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { chromium } from "playwright-core";

/** @import { Page } from "playwright-core" */
/** @import { Snapshot } from "../page/types.js" */

export const DESKTOP = { width: 1200, height: 780 };
export const PHONE = { width: 360, height: 740 };
const PROGRAM = resolve(process.env.PARLOUR ?? "../../target/release/parlour");
const OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"];

/** Skips the waits for an element to come to rest, which would be most of the time of a whole game. */
const AT_ONCE = { force: true };

function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const paths = ["chromium", "chromium-browser"].flatMap((name) =>
    folders.map((folder) => join(folder, name)),
  );
  const found = process.env.CHROMIUM ?? paths.find(existsSync);
  if (!found) throw new Error("chromium is not on PATH; install it or set CHROMIUM");
  return found;
}

export async function start() {
  const executablePath = findChromium();
  const folder = mkdtempSync(join(tmpdir(), "parlour-page-"));
  const args = ["serve", "--port", "0", "--seed", "1", "--json", "--dir", folder];
  const server = spawn(PROGRAM, args, { stdio: ["ignore", "pipe", "inherit"] });
  process.once("exit", () => {
    server.kill();
    rmSync(folder, { recursive: true, force: true });
  });
  const [line] = await once(createInterface(server.stdout), "line");
  const browser = await chromium.launch({ executablePath, args: OFFLINE });
  return {
    folder,
    /** Runs another command of the program in the server's folder. @param {string} command */
    run: (command) => promisify(execFile)(PROGRAM, command.split(" "), { cwd: folder }),
    /** A new tab, and the errors that it reports. @param {import("playwright-core").BrowserContextOptions} options */
    async open(options) {
      const page = await browser.newPage({ reducedMotion: "reduce", viewport: DESKTOP, ...options });
      /** @type {string[]} */
      const errors = [];
      page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
      page.on("pageerror", (error) => errors.push(error.message));
      await page.goto(JSON.parse(line).url);
      await settle(page);
      return { page, errors };
    },
    async stop() {
      await browser.close();
      server.kill();
    },
  };
}

/** Waits until the page shows a table, later than `after`, at which no agent is to move. @param {Page} page */
export async function settle(page, after = "") {
  const waiting = await page.waitForFunction((earlier) => {
    const version = document.getElementById("play")?.dataset.version;
    return version !== earlier && !document.getElementById("status")?.textContent?.endsWith("…") && version;
  }, after);
  const version = String(await waiting.jsonValue());
  /** @type {Snapshot} */
  const snapshot = await page.evaluate(
    async (id) => (await (await fetch(`/api/tables/${id}`)).json()).scene,
    version.split("/")[0],
  );
  return { snapshot, version };
}

/** Does something on the page, and waits for the table to change. @param {Page} page @param {() => Promise<unknown>} action */
export async function change(page, action) {
  const before = await page.locator("#play").getAttribute("data-version");
  await action();
  return (await settle(page, before ?? "")).snapshot;
}

/** @param {Page} page @param {string} name */
export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

/** @param {Page} page @param {number} number */
export const square = (page, number) => page.locator(`#stage [data-square="${number}"]`);

/** @param {Page} page @param {string} game @param {Record<string, string>} choices */
export async function newGame(page, game, choices, laws = false) {
  await press(page, "New game");
  await page.getByLabel(game, { exact: true }).check();
  for (const [name, value] of Object.entries(choices))
    await page.selectOption(`#setup [name="${name}"]`, value);
  await page.getByLabel("Play under the books' laws").setChecked(laws);
  return change(page, () => press(page, "Sit down"));
}

/** Makes a legal move by clicking: the longest capture, or else one that `pick` selects. @param {Page} page @param {Snapshot} snapshot @param {number} pick */
export function move(page, { board }, pick) {
  return change(page, async () => {
    if (board.kind === "dominoes") {
      const lay = board.legal[pick % board.legal.length];
      if (!lay) return press(page, "Can't go");
      await page.click(`#stage [data-tile="${lay.tile}"]`);
      if (board.legal.filter(({ tile }) => tile === lay.tile).length > 1)
        await page.click(`[data-end=${lay.end}]`);
    } else if (board.answers.length) {
      await press(page, `Huff ${board.answers[0]?.square}`);
    } else {
      const most = Math.max(...board.legal.map(({ taken }) => taken.length));
      const steps = board.legal.filter(({ taken }) => taken.length === most);
      for (const number of steps[pick % steps.length]?.path ?? []) await square(page, number).click(AT_ONCE);
    }
  });
}

/** @param {Page} page @param {Snapshot} snapshot */
export async function playOn(page, snapshot, turns = Infinity) {
  let now = snapshot;
  for (let turn = 0; turn < turns && now.result === null; turn++) now = await move(page, now, turn * 5 + 3);
  return now;
}

/** Opens a file under Analyse, and waits until every position is weighed. @param {Page} page @param {string} text */
export async function analyse(page, text) {
  await page.click("#to-analyse");
  const weighed = page.waitForResponse(/weigh$/);
  await page.setInputFiles("#study-file", {
    name: "game.pdn",
    mimeType: "text/plain",
    buffer: Buffer.from(text),
  });
  await weighed;
  await page.waitForSelector("#weighed", { state: "hidden", timeout: 150_000 });
}
