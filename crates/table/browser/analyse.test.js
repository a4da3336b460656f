// The Analyse view: marks, the tree of moves, and large files.

import assert from "node:assert/strict";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { analyse, click, judged, PHONE, press, SIDEWAYS, suite } from "./harness.js";

/** @import { Page } from "playwright-core" */

const { parlour, onPage } = await suite();
const COLLECTION = "../../../shared/data/games/OCA_2.0.pdn.gz";
/** 14-18 gives away two men. */
const BLUNDER = '[FEN "B:W22,27,31,32:B4,8,10,14"] 1. 14-18 22x15x6 2. 8-11 0-1';

const ANNOTATED =
  "1. 11-15! 23-19 2. 8-11 22-17 $5 (2... 22-18 3. 15x22 25x18 $14 (3... 26x17? {Weak.})) 3. 4-8 {Old Fourteenth} *";

/** The server knows a file by its contents, so each test has its own. @param {string} event @param {string} game */
const titled = (event, game) => `[Event "${event}"] ${game}`;
/** @param {Page} page @param {string} origin */
const moves = (page, origin) => page.locator(`#study-moves button.from-${origin}`).allTextContents();
/** @param {Page} page @param {string} move */
const isAt = (page, move) => shows(page, "#study-moves [aria-current]", move);
/** @param {Page} page @param {number} number */
const square = (page, number) => page.locator(`#study-stage [data-square="${number}"]`);
/** @param {Page} page @param {string} id @param {string | RegExp} text */
const shows = (page, id, text) => page.locator(id, { hasText: text }).waitFor();

/** The text of the file that a button downloads, on one line. @param {Page} page @param {string} name */
async function exported(page, name) {
  // Over BiDi, Playwright is not told of downloads.
  await page.evaluate(() => {
    const create = URL.createObjectURL;
    delete document.body.dataset.text;
    URL.createObjectURL = (file) => {
      URL.createObjectURL = create;
      if (file instanceof Blob) file.text().then((text) => Object.assign(document.body.dataset, { text }));
      return create(file);
    };
  });
  await press(page, name);
  const text = (await page.locator("body[data-text]").getAttribute("data-text")) ?? "";
  return text.replaceAll(/\s+/g, " ");
}

/** Opens a game without waiting for the judge. @param {Page} page @param {string} text */
async function paste(page, text) {
  await page.click("#to-analyse");
  await page.fill("#study-text", text);
  await page.keyboard.press("Enter");
  await page.waitForSelector("#reading", { state: "hidden" });
}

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
    assert.deepEqual(await page.locator("#study-moves li > small").allTextContents(), ["1.", "1…", "2."]);
    assert.deepEqual(await page.locator('#study-moves [data-mark^="?"]').allTextContents(), ["14-18"]);
    assert.equal(await page.locator("#graph circle.mistake").count(), 1);
    const better = await page.innerText("#study-opinions .best button");
    assert.match(await page.innerText("#verdict"), new RegExp(`^14-18 is a .* Better is ${better}\\.$`));
    await shows(page, "#study-moves .variation.from-judge", better);
    const text = await exported(page, "Export this game");
    assert.match(text, new RegExp(`alert.*14-18\\?.*Better is ${better}`));
    assert.doesNotMatch(text, /Black "C"/);
    const all = await exported(page, "Export all games");
    assert.ok(all.startsWith(text) && all.includes('[Black "C"]'));
    writeFileSync(join(parlour.folder, "exported.pdn"), all);
    await parlour.run("replay exported.pdn --strict");
  },
);

onPage("tried moves outlast Escape, Back, a reload and a restart, and are exported", {}, async (page) => {
  await analyse(page, titled("Tried", BLUNDER));
  const start = await page.innerText(".fen");
  await square(page, 10).dragTo(square(page, 15));
  await isAt(page, "10-15");
  await square(page, 22).dragTo(square(page, 18));
  await isAt(page, "22-18");
  await square(page, 4).dragTo(square(page, 8));
  await shows(page, "#study-refusal", /capture/);
  await click(square(page, 14));
  await page.keyboard.press("Escape");
  assert.equal(await page.locator("#study-stage .held").count(), 0);
  await isAt(page, "22-18");

  await parlour.restart();
  await page.reload();
  await isAt(page, "22-18");
  for (let step = 0; step < 3; step++) await page.keyboard.press("ArrowLeft");
  assert.equal(await page.innerText(".fen"), start);
  await click(page.locator("#study-moves button.from-tried", { hasText: "22-18" }));
  await page.keyboard.press("Escape");
  assert.equal(await page.innerText(".fen"), start);
  await judged(page);
  assert.match(await exported(page, "Export"), /\([\d. ]*10-15 [\d. ]*22-18\)/);
});

onPage("a line from the table is kept, removed and put back", {}, async (page) => {
  await paste(page, "W:W22,27,31:B4,8,10");
  await click(page.locator("#study-opinions .best button"));
  await shows(page, "#ply", /^1 \/ /);
  const line = await moves(page, "tried");
  assert.ok(line.length > 1);
  await page.keyboard.press("ArrowRight");
  await press(page, "Remove this line");
  await page.waitForSelector("#study-moves", { state: "hidden" });
  await press(page, "Put the line back");
  await page.waitForSelector("#study-moves");
  assert.deepEqual(await moves(page, "tried"), line);
});

onPage("a file's marks and variations are shown, and stepped through by keys and taps", {}, async (page) => {
  await paste(page, ANNOTATED);
  assert.deepEqual(await moves(page, "game"), ["11-15!", "23-19", "8-11", "22-17!?", "4-8"]);
  assert.deepEqual(await moves(page, "file"), ["22-18", "15x22", "25x18 +=", "26x17?"]);
  for (const key of ["End", "ArrowLeft", "ArrowDown", "End", "ArrowDown"]) await page.keyboard.press(key);
  await isAt(page, "26x17");
  assert.equal(await page.innerText("#comment"), "Weak.");
  await press(page, "Back to the game");
  await click(page.locator("#ways .from-file"));
  await press(page, "Forward");
  await isAt(page, "15x22");
});

onPage("the review of a game of four counts each player's mistakes, and names the end", {}, async (page) => {
  const record = {
    version: 1,
    game: "dominoes:players=4,hand=3",
    start: "6-3,6-0,0-0/6-5,5-5,5-4/4-3,4-1,3-3/5-0,1-1,1-0",
    moves: "6-0 6-5 pass 5-0 0-0 pass pass".split(" "),
    agents: ["Ann", "Bob", "Cy", "Di"],
  };
  await analyse(page, JSON.stringify(record));
  assert.match(await page.innerText("#study-title"), /^Ann & Cy v Bob & Di/);
  assert.match(
    await page.innerText("#review-progress"),
    /^Mistakes: \w+ by Ann, \w+ by Bob, \w+ by Cy, \d by Di/,
  );
  await click(page.locator('#study-moves [data-mark^="?"]').last());
  assert.match(
    await page.innerText("#verdict"),
    /^5-0 against the 5 was a \w+ by Di.* was 5-0 against the 0/,
  );
});

onPage("on a phone, held either way, the board and the advice are both in view", {}, async (page) => {
  for (const viewport of [PHONE, SIDEWAYS]) {
    await page.setViewportSize(viewport);
    await analyse(page, titled("Phone", BLUNDER));
    for (const id of ["#study-stage .board", "#forward", "#verdict", "#study-opinions .best"]) {
      const box = await page.locator(id).boundingBox();
      assert.ok(box && box.y >= 0 && box.y + box.height <= viewport.height, id);
    }
    assert.ok(Number((await page.locator("#study-stage .board").boundingBox())?.width) >= 280);
  }
});

onPage("another tile is tried in a game of dominoes", { viewport: PHONE }, async (page) => {
  const start = "6-6,6-5,0-0/6-1,3-2,4-2";
  await analyse(page, JSON.stringify({ version: 1, game: "dominoes:hand=3", start, moves: ["0-0"] }));
  assert.match(await page.innerText("#verdict"), /^0-0 is a/);
  for (const move of ["6-6", "6-1"]) {
    await click(page.locator("#study-stage .offers button", { hasText: move }));
    await isAt(page, move);
  }
  assert.equal(await page.locator("#study-stage .line .bone").count(), 2);
});

onPage("a faulty game is shown up to its fault", {}, async (page) => {
  await analyse(page, '[Black "Ann"][White "Bob"] 1. 11-15 22-18 2. 15-19 24x15 1-0');
  assert.match(
    await page.innerText("#study-fault"),
    /^On line 1 of the file, 15-19 is not legal.*shown up to there/,
  );
  assert.deepEqual(await moves(page, "game"), ["11-15", "22-18"]);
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
  await findTheMatch(page, file, 9);

  await page.fill("#game-search", "x");
  await page.keyboard.press("Backspace");
  await shows(page, "#found", "of 22,621 games");
  await page.focus("#game-number");
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.type("22621");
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
