// The Coach view, on a phone.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { centre, click, named, PHONE, press, suite, tapIn } from "./harness.js";

const { parlour, onPage } = await suite();

/** @param {import("playwright-core").Page} page */
const moves = (page) => page.locator("#coach-moves button").allTextContents();

onPage(
  "a game of four is advised, corrected and kept through a reload",
  { viewport: PHONE },
  async (page) => {
    await page.click("#to-coach");
    await page.selectOption("#coach-leader", "Your partner");
    await tapIn(page, "6-6 6-2 5-4 4-1 3-3 3-0 2-0 Start 6-5 6-6");
    assert.match(
      await page.innerText("#coach-remark"),
      /^The player before you cannot play 6-6: it is in your hand/,
    );
    await tapIn(page, "Pass");
    await page.waitForSelector("#coach-hand .best");
    const figures = (await page.locator("#coach-hand output").allTextContents()).filter(Boolean);
    assert.equal(figures.length, 3);
    const best = await page.innerText("#coach-hand .best output");
    assert.equal(Number.parseFloat(best), Math.max(...figures.map(Number.parseFloat)));
    assert.match(await page.innerText("#coach-findings"), /The player before you has no 6 or 5/);
    const hand = await page.locator("#coach-hand").boundingBox();
    assert.ok(hand && hand.y + hand.height <= PHONE.height, "the hand needs no scrolling");

    await click(page.locator("#coach-moves button").first());
    await page.getByText("Correct move 1").waitFor();
    await tapIn(page, "6-4");
    await page.reload();
    await page.waitForSelector("#coach-moves button");
    assert.deepEqual(await moves(page), ["1. Partner 6-4", "2. Before you pass"]);
    await tapIn(page, "Undo");
    assert.deepEqual(await moves(page), ["1. Partner 6-5", "2. Before you pass"]);
  },
);

onPage(
  "a draw game is counted, reviewed and saved, and its series goes on",
  { viewport: PHONE },
  async (page) => {
    const record = {
      version: 2,
      game: "dominoes:hand=2,draw=yes,score=losers",
      start: "6-5,1-0/?/?",
      moves: ["6-5", "5-4"],
      tags: { Target: "50", Standing: "10,20" },
    };
    await page.click("#to-analyse");
    const file = { name: "game.jsonl", mimeType: "text/plain", buffer: Buffer.from(JSON.stringify(record)) };
    await page.setInputFiles("#study-file", file);
    await page.getByText("Which tile did you draw?").waitFor();
    await tapIn(page, "6-4 6-4");
    await press(page, "Against the 6");
    await named(page, "Drew a tile").click();
    await tapIn(page, "4-1 1-0 3-3");
    assert.equal(await page.innerText("#coach-prompt"), "You went out. You won, for 6 points.");
    await page.getByText(/No mistake was found|At move 1 you played/).waitFor();
    await press(page, "Next game");
    await page.getByText("2 players, drawing, at 16–20 to 50").waitFor();
    const saved = JSON.parse(readFileSync(join(parlour.folder, "coached-games/dominoes-1.jsonl"), "utf8"));
    assert.deepEqual(
      [saved.moves.join(" "), saved.tags.Shown],
      ["6-5 5-4 draw:6-4 6-4 draw 4-1 1-0", "/3-3"],
    );
  },
);

onPage("a press counts though the advice arrives in the middle of it", { viewport: PHONE }, async (page) => {
  let advise = () => {};
  const pressed = new Promise((resolve) => {
    advise = () => resolve(null);
  });
  await page.route("**/api/coach/counsel", async (route) => {
    await pressed;
    await route.continue();
  });
  await page.click("#to-coach");
  await page.selectOption("#coach-leader", "You");
  await tapIn(page, "6-6 6-2 5-4 4-1 3-3 3-0 2-0 Start");
  const { x, y } = await centre(page.locator('#coach-hand [data-move="6-6"]'));
  await page.mouse.move(x, y);
  await page.mouse.down();
  const answered = page.waitForEvent("requestfinished");
  advise();
  await answered;
  await page.waitForTimeout(100);
  await page.mouse.up();
  await page.waitForSelector("#coach-moves button");
  assert.deepEqual(await moves(page), ["1. You 6-6"]);
});
