// The Analyse view: marks, lines, and large files.

import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { analyse, click, judged, PHONE, press, suite } from "./harness.js";

/** @import { Page } from "playwright-core" */

const { parlour, onPage } = await suite();
const COLLECTION = "../../../shared/data/games/OCA_2.0.pdn.gz";
/** 14-18 gives away two men. */
const BLUNDER = '[FEN "B:W22,27,31,32:B4,8,10,14"] 1. 14-18 22x15x6 2. 8-11 0-1';

/** @param {Page} page @param {number} number */
const square = (page, number) => page.locator(`#study-stage [data-square="${number}"]`);
/** @param {Page} page @param {string} id @param {string | RegExp} text */
const shows = (page, id, text) => page.locator(id, { hasText: text }).waitFor();

onPage(
  "a blunder is marked, explained and exported, and a file's text stays text",
  { viewport: PHONE },
  async (page) => {
    const markup = "<img src=x onerror=alert(1)>";
    const game = `[Black "${markup}"][White "B"]${BLUNDER.replace("1.", `{${markup}} 1.`)}`;
    await analyse(page, `${game}\n\n[Black "C"]\n[White "D"]\n1. 9-13 *`);
    assert.equal(await page.textContent("#comment"), markup);
    assert.equal(await page.textContent("#study-title"), `${markup} v B 0–1`);
    assert.equal(await page.locator("img").count(), 0);
    assert.deepEqual(await page.locator("#study-moves small").allTextContents(), ["1.", "2."]);
    assert.deepEqual(await page.locator('#study-moves [data-mark^="?"]').allTextContents(), ["14-18"]);
    assert.equal(await page.locator("#graph circle.mistake").count(), 1);
    const better = await page.innerText("#study-opinions .best button");
    assert.match(await page.innerText("#verdict"), new RegExp(`^14-18 is a .* Better is ${better}\\.$`));
    // Over BiDi, Playwright is not told of downloads.
    await page.evaluate(() => {
      const create = URL.createObjectURL;
      URL.createObjectURL = (file) => {
        if (file instanceof Blob) file.text().then((text) => Object.assign(document.body.dataset, { text }));
        return create(file);
      };
    });
    await press(page, "Export");
    const exported = (await page.locator("body[data-text]").getAttribute("data-text")) ?? "";
    assert.match(exported.replaceAll("\n", " "), new RegExp(`alert.*14-18\\?.*Better is ${better}`));
    writeFileSync(join(parlour.folder, "exported.pdn"), exported);
    await parlour.run("replay exported.pdn --strict");
  },
);

onPage("moves are tried for both sides, and a line is stepped through and left", {}, async (page) => {
  await analyse(page, BLUNDER);
  const start = await page.innerText(".fen");
  await click(square(page, 8));
  await click(square(page, 12));
  await shows(page, "#study-status", "White to move");
  await square(page, 22).dragTo(square(page, 18));
  await shows(page, ".fen", "B:W18,27,31,32:B4,10,12,14");
  await shows(page, "#study-opinions .best", "14x23");
  assert.deepEqual(await page.locator("#line-moves button").allTextContents(), ["8-12", "22-18"]);
  await click(square(page, 4));
  await click(square(page, 8));
  await shows(page, "#study-problem", /capture/);
  await page.keyboard.press("ArrowLeft");
  await shows(page, ".fen", "W:W22,27,31,32:B4,10,12,14");
  await press(page, "Back to the game");
  assert.deepEqual([await page.innerText(".fen"), await page.isHidden("#line")], [start, true]);

  await click(page.locator("#study-opinions .best button"));
  await shows(page, "#ply", /^1 \/ /);
  await page.keyboard.press("ArrowRight");
  await shows(page, "#ply", /^2 \/ /);
  assert.ok(await page.isVisible("#line"));
  await page.keyboard.press("Escape");
  assert.deepEqual([await page.innerText(".fen"), await page.innerText("#ply")], [start, "0 / 3"]);
});

onPage("another tile is tried in a game of dominoes", { viewport: PHONE }, async (page) => {
  const start = "6-6,6-5,0-0/6-1,3-2,4-2";
  await analyse(page, JSON.stringify({ version: 1, game: "dominoes:hand=3", start, moves: ["0-0"] }));
  assert.match(await page.innerText("#verdict"), /^0-0 is a/);
  for (const move of ["6-6", "6-1"]) {
    await click(page.locator("#study-stage .offers button", { hasText: move }));
    await shows(page, "#line-moves", move);
  }
  assert.equal(await page.locator("#study-stage .line .bone").count(), 2);
});

onPage("a faulty game is shown up to its fault", {}, async (page) => {
  await analyse(page, '[Black "Ann"][White "Bob"] 1. 11-15 22-18 2. 15-19 24x15 1-0');
  assert.match(await page.innerText("#study-problem"), /ply 3: 15-19 is not legal.*shown up to there/);
  assert.deepEqual(await page.locator("#study-moves button").allTextContents(), ["11-15", "22-18"]);
  assert.equal(await page.innerText("#study-title"), "Ann v Bob");
});

/**
 * Opens a file of 22,621 games, and finds and opens those of Tinsley and Chinook in 1992.
 * @param {Page} page @param {string} file @param {number} count
 */
async function findTheMatch(page, file, count) {
  let uploads = 0;
  page.on("request", (request) => {
    uploads += Number(request.url().endsWith("/api/files"));
  });
  await page.click("#to-analyse");
  await page.setInputFiles("#study-file", file);
  await page.waitForSelector("#game-search");
  const read = performance.now();
  await page.fill("#game-search", "Tinsley–Chinook 1992");
  await shows(page, "#found", new RegExp(`^${count} games$`));
  console.log(`found in ${Math.round(performance.now() - read)} ms`);
  const titles = await page.locator("#game-list span").allTextContents();
  assert.equal(titles.filter((title) => /^(?=.*Tinsley)(?=.*Chinook).*1992/.test(title)).length, count);
  for (const [place, key] of ["Enter", "ArrowDown"].entries()) {
    await page.keyboard.press(key);
    await shows(page, "#study-title", titles[place] ?? "");
  }
  // A reload could not keep a file of this size, so this one comes from the server's memory.
  await page.reload();
  await shows(page, "#study-title", titles[1] ?? "");
  await shows(page, "#found", `${count} games`);
  assert.equal(uploads, 1);
}

onPage("a large file is read once, and searched by names, year and position", {}, async (page) => {
  const players = ["Tinsley, M.F.", "Lafferty, D.M.", "Chinook", "King, R."];
  const games = Array.from({ length: 22_621 }, (_, at) => {
    const [black, white] = at % 500 === 7 ? [0, 2] : [1 + 2 * (at % 2), 2 * (at % 3 ? 0 : 1)];
    const tags = `[Event "Game ${at + 1}"][Date "${1990 + (Math.floor(at / 500) % 5)}.??.??"]`;
    const moves = at === 22_620 ? "9-13 23-19 2. 11-15 22-17" : "11-15 23-19 2. 9-13 22-17";
    return `${tags}[Black "${players[black]}"][White "${players[white]}"]\n1. ${moves} 1/2-1/2\n\n`;
  });
  const file = join(parlour.folder, "large.pdn");
  writeFileSync(file, games.join(""));
  assert.ok(readFileSync(file).length > 1 << 20);
  await findTheMatch(page, file, 9);

  await page.fill("#game-search", "");
  await page.fill("#game-number", "22621");
  await page.keyboard.press("Enter");
  await shows(page, "#found", "22,601 to 22,621 of 22,621 games");
  await press(page, "Forward");
  await press(page, "Find this position");
  await shows(page, "#found", /^1 game$/);
  await press(page, "To the end");
  await press(page, "Find this position");
  await shows(page, "#found", "1 to 200 of 22,621 games");
  await click(page.locator('#game-list [data-number="2"]'));
  await shows(page, "#study-title", "Game 2,");
  assert.equal(await page.innerText("#ply"), "4 / 4");
  await judged(page);
});

onPage(
  "the games of Tinsley and Chinook in 1992 are found in the public collection",
  { skip: !existsSync(COLLECTION) && "../shared/data/games is not there" },
  (page) => findTheMatch(page, COLLECTION, 38),
);
