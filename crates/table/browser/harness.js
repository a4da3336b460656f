// Starts the program's server and a browser, and plays on the page as a person does.
// BROWSER=firefox chooses the browser. LIVE_PAGE=1 takes the page's files from the disk instead of the program.

import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { promisify } from "node:util";
import { chromium, firefox } from "playwright-core";

/** @import { BrowserContextOptions, Locator, Page } from "playwright-core" */
/** @import { Snapshot } from "../page/types.js" */

export const DESKTOP = { width: 1280, height: 800 };
export const PHONE = { width: 390, height: 664 };
export const SIDEWAYS = { width: 740, height: 360 };
export const PEOPLE = [{ name: "Ann" }, { name: "Bob" }];
const PROGRAM = resolve(process.env.PARLOUR ?? "../../target/release/parlour");
const OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"];

const FIREFOX = process.env.BROWSER === "firefox";

/** Over BiDi, Playwright cannot tap, so Firefox gets the mouse. */
export const FINGER = { hasTouch: !FIREFOX };

/** @param {string} variable @param {string[]} names */
function findProgram(variable, names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const paths = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  const found = process.env[variable] ?? paths.find(existsSync);
  if (!found) throw new Error(`${names[0]} is not on PATH; install it or set ${variable}`);
  return found;
}

/** An installed Firefox is driven over WebDriver BiDi. */
const launch = () =>
  FIREFOX
    ? firefox.launch({
        channel: "moz-firefox",
        firefoxUserPrefs: { "ui.prefersReducedMotion": 1 },
        executablePath: findProgram("FIREFOX", ["firefox", "firefox-esr"]),
      })
    : chromium.launch({
        executablePath: findProgram("CHROMIUM", ["chromium", "chromium-browser"]),
        args: OFFLINE,
      });

/** @param {string} folder @param {number} port */
async function serve(folder, port) {
  const args = ["serve", "--port", String(port), "--seed", "1", "--json", "--dir", folder];
  const server = spawn(PROGRAM, args, { stdio: ["ignore", "pipe", "inherit"] });
  const [line] = await once(createInterface(server.stdout), "line");
  return { server, .../** @type {{url: string, port: number}} */ (JSON.parse(line)) };
}

export async function start() {
  const folder = mkdtempSync(join(tmpdir(), "parlour-page-"));
  let { server, url, port } = await serve(folder, 0);
  process.once("exit", () => {
    server.kill();
    rmSync(folder, { recursive: true, force: true });
  });
  const browser = await launch();
  return {
    folder,
    /** Runs another command of the program in the server's folder. @param {string} command */
    run: (command) => promisify(execFile)(PROGRAM, command.split(" "), { cwd: folder }),
    /**
     * A new tab at a new game, and the errors that it reports. One that `returns` goes where the page takes it.
     * @param {BrowserContextOptions & {returns?: boolean}} options
     */
    async open({ returns, ...options }) {
      const page = await browser.newPage({ reducedMotion: "reduce", viewport: DESKTOP, ...options });
      const tab = { page, errors: /** @type {string[]} */ ([]) };
      page.on("console", (message) => message.type() === "error" && tab.errors.push(message.text()));
      page.on("pageerror", (error) => tab.errors.push(error.message));
      if (process.env.LIVE_PAGE) {
        const file = (/** @type {string} */ address) =>
          join("page", new URL(address).pathname.slice(1) || "index.html");
        await page.route(
          ({ pathname }) => !pathname.startsWith("/api/"),
          (route) => route.fulfill({ path: file(route.request().url()) }),
        );
      }
      if (!returns) {
        const body = JSON.stringify({ game: "draughts", players: [{}, { agent: "strong" }] });
        await fetch(`${url}api/tables`, { method: "POST", body });
      }
      await page.goto(url);
      await settle(page);
      return tab;
    },
    /** @param {() => Promise<unknown>} [meanwhile] What happens while no server runs. */
    async restart(meanwhile) {
      server.kill("SIGKILL");
      await once(server, "exit");
      await meanwhile?.();
      ({ server } = await serve(folder, port));
    },
    async stop() {
      await browser.close();
      server.kill();
    },
  };
}

/** A server and a browser for one file of tests. Each test fails on an error in the console or a page too wide. */
export async function suite() {
  const parlour = await start();
  after(parlour.stop);
  /**
   * @param {string} name @param {BrowserContextOptions & {skip?: string | false}} options
   * @param {(page: Page, tab: Awaited<ReturnType<typeof parlour.open>>) => Promise<void>} body
   */
  const onPage = (name, { skip, ...options }, body) =>
    // Over BiDi, Playwright can neither tap nor set the preference for motion of one tab.
    test(name, {
      skip: skip || (FIREFOX && Boolean(options.hasTouch || options.reducedMotion)),
    }, async (context) => {
      const tab = await parlour.open(options);
      context.after(() => tab.page.close());
      await body(tab.page, tab);
      await assertFits(tab.page);
      // The browser itself logs each request that is refused or that a test makes fail.
      assert.deepEqual(
        tab.errors.filter((error) => !error.startsWith("Failed to load resource")),
        [],
      );
    });
  return { parlour, onPage };
}

/** @param {Page} page */
export async function assertFits(page) {
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  assert.ok(width <= (page.viewportSize()?.width ?? 0), "the page is too wide");
}

/** @param {Snapshot} snapshot */
export const history = (snapshot) => snapshot.moves.map(({ text }) => text).join(" ");

/** Brings a control into view once it can be used, and returns its centre. @param {Locator} control */
export async function centre(control) {
  const usable = control.and(control.page().locator(":visible:not(:disabled)"));
  for (;;) {
    const found = await usable.evaluate((element) => {
      element.scrollIntoView({ block: "nearest" });
      const { x, y, width, height } = element.getBoundingClientRect();
      // The page may have built the control anew since it was found.
      return element.isConnected && { x: x + width / 2, y: y + height / 2 };
    });
    if (found) return found;
  }
}

/** A deliberate click, for which the mouse comes from elsewhere. @param {Locator} control */
export async function click(control) {
  const { x, y } = await centre(control);
  await control.page().mouse.move(0, 0);
  await control.page().mouse.click(x, y);
}

/** Waits until the page shows a table, later than `after`, at which nothing is being worked out. @param {Page} page */
export async function settle(page, after = "") {
  const waiting = await page.waitForFunction((earlier) => {
    const version = document.getElementById("play")?.dataset.version;
    const isThinking = document.getElementById("status")?.textContent?.endsWith("…");
    return version !== earlier && !isThinking && !document.getElementById("hint")?.ariaBusy && version;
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
export const named = (page, name) => page.getByRole("button", { name, exact: true });

/** @param {Page} page @param {string} name */
export const press = (page, name) => click(named(page, name));

/** @param {Page} page @param {string} text */
export async function type(page, text) {
  await page.fill("#typed", text);
  return change(page, () => page.keyboard.press("Enter"));
}

/** @param {Page} page @param {number} number */
export const square = (page, number) => page.locator(`#stage [data-square="${number}"]`);

/** @param {Page} page @param {string} name */
export const tile = (page, name) => page.locator(`#stage [data-tile="${name}"]`);

/** Opens a game that the dialog cannot set up, such as a given deal. @param {Page} page @param {import("../page/types.js").Setup} setup */
export const setUp = (page, setup) =>
  change(page, () =>
    page.evaluate(`import("./play.js").then((play) => play.openTable(${JSON.stringify(setup)}))`),
  );

/** @param {Page} page @param {string} game @param {Record<string, string>} choices */
export async function newGame(page, game, choices, laws = false) {
  await press(page, "New game");
  await page.getByLabel(game, { exact: true }).check();
  for (const [name, value] of Object.entries(choices))
    await page.selectOption(`#setup [name="${name}"]`, value);
  await page.getByLabel("Play under the books' laws").setChecked(laws);
  return change(page, () => press(page, "Sit down"));
}

/** Draws, and waits for the last of the draws that one press makes. @param {Page} page */
async function drawTiles(page) {
  await press(page, "Draw until a tile fits");
  await named(page, "Draw until a tile fits").waitFor({ state: "detached" });
}

/** Makes a legal move by clicking: the longest capture, or else one that `pick` selects. @param {Page} page @param {Snapshot} snapshot @param {number} pick */
export function move(page, { board }, pick) {
  return change(page, async () => {
    if (board.kind === "dominoes") {
      const lay = board.legal[pick % board.legal.length];
      if (!lay) return board.must_draw ? drawTiles(page) : press(page, "Can't go");
      await click(tile(page, lay.tile));
      if (board.legal.filter((other) => other.tile === lay.tile).length > 1)
        await click(page.locator(`#stage [data-end=${lay.end}]`));
    } else if (board.answers.length) {
      await press(page, `Huff ${board.answers[0]?.square}`);
    } else {
      const most = Math.max(...board.legal.map(({ taken }) => taken.length));
      const steps = board.legal.filter(({ taken }) => taken.length === most);
      for (const number of steps[pick % steps.length]?.path ?? []) await click(square(page, number));
    }
  });
}

/** @param {Page} page @param {Snapshot} snapshot */
export async function playOn(page, snapshot, turns = Infinity) {
  let now = snapshot;
  for (let turn = 0; turn < turns && now.result === null; turn++) now = await move(page, now, turn * 5 + 3);
  return now;
}

/** Opens a file under Analyse, and waits until every position is judged. @param {Page} page @param {string} text */
export async function analyse(page, text) {
  await page.click("#to-analyse");
  await page.setInputFiles("#study-file", {
    name: "game.pdn",
    mimeType: "text/plain",
    buffer: Buffer.from(text),
  });
  await page.waitForSelector("#reading", { state: "hidden" });
  await page.waitForSelector("#study-opinions table");
  await judged(page);
}

/** @param {Page} page */
export const judged = (page) => page.waitForSelector("#export:enabled", { timeout: 150_000 });

/** Under Coach, taps tiles and buttons of one word in turn, and waits for the answers. @param {Page} page @param {string} names */
export async function tapIn(page, names) {
  for (const name of names.split(" ")) {
    await click(name.includes("-") ? page.locator(`#coach-tiles [data-tile="${name}"]`) : named(page, name));
    await page.waitForSelector("#coach:not([aria-busy])");
  }
}
