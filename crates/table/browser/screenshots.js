// Saves a picture of every view, at a desktop's and a phone's width, in the folder given.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import {
  analyse,
  DESKTOP,
  newGame,
  PHONE,
  playOn,
  press,
  settle,
  square,
  start,
  tapIn,
  type,
} from "./harness.js";

const parlour = await start();
await parlour.run("train draughts --out runs/first --seconds 4");
await parlour.run("train draughts --out runs/second --seconds 3 --seed 1");
await parlour.run("train dominoes --out runs/tiles --seconds 3");
await parlour.run(
  "tournament draughts net:depth=6,name=Parlour greedy mcts:sims=30 --games 8 --record games.pdn",
);
const games = readFileSync(join(parlour.folder, "games.pdn"), "utf8");
const { page, errors } = await parlour.open({});

/** @param {string} name */
async function shoot(name) {
  for (const [device, size] of Object.entries({ phone: PHONE, desktop: DESKTOP })) {
    await page.setViewportSize(size);
    await page.waitForTimeout(name === "runs" ? 2500 : 200);
    const path = join(process.argv[2] ?? ".", `${name}-${device}.png`);
    await page.screenshot({ path, fullPage: device === "phone" && name !== "setup" });
  }
}

let snapshot = await playOn(page, (await settle(page)).snapshot, 3);
while ((snapshot.reason?.moves.length ?? 0) < 5 && !snapshot.result)
  snapshot = await playOn(page, snapshot, 1);
const { board } = snapshot;
if (board.kind === "draughts") await square(page, board.legal[0]?.path[0] ?? 1).click();
await page.click("#why summary");
await shoot("draughts");

await newGame(page, "Draughts", { "who-1": "" }, true);
for (const typed of ["11-15", "22-18", "9-13"]) await type(page, typed);
await shoot("huff");

const dealt = await newGame(page, "Dominoes", { players: "4", "who-1": "strong" }, true);
await playOn(page, dealt, 4);
await shoot("dominoes");
await press(page, "Save");
await page.getByText("Saved as").waitFor();
await press(page, "New game");
await page.click("#saved-box summary");
await shoot("setup");
await press(page, "Cancel");

await analyse(page, games);
await page.fill("#game-search", "greedy");
await page.locator('#study-moves [data-mark^="?"], #study-moves li:last-child button').first().click();
await shoot("analyse");
await page.click("#study-opinions .best button");
await page.waitForSelector("#to-game");
await page.waitForSelector("#study-opinions table");
await shoot("line");
await press(page, "Back to the game");
await press(page, "To the end");
for (let ply = 0; ply < 24; ply++) await page.keyboard.press("ArrowLeft");
await shoot("kings");

await page.click("#to-coach");
await tapIn(page, "6-6 6-2 5-4 4-1 3-3 3-0 2-0");
await shoot("coach-setup");
await tapIn(page, "Start 6-6 6-5 6-1 Pass 4-1 4-4 4-2 2-2");
await page.waitForSelector("#coach-hand .best");
await shoot("coach");

await page.click("#to-odds");
for (const tile of ["6-6", "6-5", "6-4", "5-5", "3-2", "1-0", "0-0"])
  await page.click(`#odds [data-tile="${tile}"]`);
await page.waitForSelector(".leads");
await shoot("odds");

await page.click("#to-runs");
await shoot("runs");
await parlour.stop();
if (errors.length) throw new Error(errors.join("\n"));
