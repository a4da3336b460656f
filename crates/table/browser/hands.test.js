// Real hands: fingers, the keyboard, and a phone's small screen.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import {
  analyse,
  assertFits,
  change,
  click,
  FINGER,
  history,
  named,
  PEOPLE,
  PHONE,
  press,
  SIDEWAYS,
  setUp,
  square,
  suite,
  tile,
  type,
} from "./harness.js";

/** @import { Page } from "playwright-core" */

const { onPage } = await suite();
const DEAL = { game: "dominoes:hand=5", start: "6-6,6-4,5-4,3-3,2-0/6-5,6-2,4-3,4-1,0-0", players: PEOPLE };
const HOUSEHOLD = { game: "draughts:rules=household", players: PEOPLE };
const TOUCH = { viewport: PHONE, hasTouch: true };

/** @param {Page} page */
const curtain = (page) => page.getByRole("button", { name: "Show the hand of" });
/** @param {Page} page */
const look = (page) => change(page, () => click(curtain(page)));
/** @param {Page} page */
const focused = (page) =>
  page.evaluate(() => document.activeElement?.ariaLabel ?? document.activeElement?.textContent);

for (const [held, viewport] of Object.entries({
  upright: PHONE,
  sideways: SIDEWAYS,
  "sideways and wide": { width: 844, height: 390 },
})) {
  onPage(
    `under the laws the board stays still on a phone held ${held}`,
    { viewport, ...FINGER },
    async (page) => {
      await setUp(page, { ...HOUSEHOLD, laws: true, start: "B:W21-32:B1-12" });
      const board = page.locator("#stage .board");
      const place = await board.boundingBox();
      assert.ok(place && place.y >= 0 && place.y + place.height <= viewport.height);
      for (const number of [11, 15, 22, 18, 9, 13]) {
        await change(page, () =>
          FINGER.hasTouch ? square(page, number).tap() : click(square(page, number)),
        );
        assert.deepEqual(await board.boundingBox(), place, `after ${number}`);
      }
      for (const shown of [page.getByText("Ann neglected a capture"), named(page, "Huff 15")]) {
        const box = await shown.boundingBox();
        assert.ok(box && box.y >= 0 && box.y + box.height <= viewport.height);
      }
      const size = await square(page, 32)
        .locator("small")
        .evaluate((number) => getComputedStyle(number).fontSize);
      assert.ok(Number.parseFloat(size) >= 11, size);
    },
  );
}

onPage("a finger plays both games, and sees each ruling where it pressed", TOUCH, async (page) => {
  const inView = async (/** @type {string} */ text, /** @type {string} */ board) => {
    for (const shown of [page.locator("#notices li", { hasText: text }), page.locator(board)]) {
      const box = await shown.boundingBox();
      assert.ok(
        box && box.y >= -1 && box.y + box.height <= PHONE.height + 1,
        `${text}: ${JSON.stringify(box)}`,
      );
    }
  };
  await setUp(page, { ...HOUSEHOLD, players: [{}, { agent: "strong" }], start: "B:W14,27:B1,9,23" });
  await square(page, 9).tap();
  await change(page, () => square(page, 13).tap());
  await inView("huffed", "#stage .board");
  await setUp(page, { ...DEAL, laws: true });
  await change(page, () => curtain(page).tap());
  await change(page, () => named(page, "Hint").tap());
  await inView("To ask again loses", "#hint");
  assert.equal(history(await change(page, () => tile(page, "6-6").tap())), "6-6");
});

onPage("what is shown and armed belongs to the present turn", {}, async (page) => {
  await setUp(page, { ...HOUSEHOLD, laws: true, start: "B:W21-32:B1-12" });
  await press(page, "I adjust");
  await type(page, "11-15");
  await change(page, () => click(square(page, 22)));
  assert.match(await page.innerText("#notices"), /Bob touched the piece on 22/);
  await change(page, () => click(square(page, 18)));
  assert.equal(await page.locator("#notices li").count(), 0);
  await setUp(page, { ...HOUSEHOLD, players: [{}, { agent: "beginner" }], start: "B:W14,27:B1,9,23" });
  await type(page, "9-13");
  await page.click("#why summary");
  assert.match(await page.innerText("#why"), /gives no values|only legal move/);
  await change(page, () => press(page, "Undo"));
  assert.equal(await page.locator(".notices li, #why:visible").count(), 0);
});

onPage("a dragged tile lies where it was put, and the challenger is named", {}, async (page) => {
  const start = "6-5,1-0/6-4,2-2/3-3,3-0";
  const players = [...PEOPLE, { name: "Cy" }];
  await setUp(page, { game: "dominoes:players=3,hand=2", start, players, laws: true, moves: ["6-5"] });
  await look(page);
  const { board } = await change(page, () =>
    tile(page, "6-4").dragTo(page.locator("#stage [data-end=right]")),
  );
  assert.deepEqual(board.kind === "dominoes" && board.line, [
    [6, 5],
    [6, 4],
  ]);
  await press(page, "Challenge");
  await change(page, () => press(page, "Ann"));
  assert.match(await page.innerText("#notices"), /Ann challenged 6-4/);
});

onPage("the keyboard's focus goes where play continues", {}, async (page) => {
  const enter = () => page.keyboard.press("Enter");
  const tabAndEnter = () => page.keyboard.press("Tab").then(enter);
  await setUp(page, { ...HOUSEHOLD, start: "B:W14:B9", moves: ["9-13"] });
  await named(page, "Huff 13").focus();
  await change(page, enter);
  assert.equal(await focused(page), "Between games");
  await change(page, tabAndEnter);
  assert.match((await focused(page)) ?? "", /^\d+, /);
  await press(page, "New game");
  await change(page, () => named(page, "Sit down").press("Enter"));
  assert.match((await focused(page)) ?? "", /^\d+, /);

  const held = () => page.evaluate(() => document.activeElement?.getAttribute("data-tile"));
  await setUp(page, { ...DEAL, laws: true, moves: ["6-6"] });
  await change(page, tabAndEnter);
  assert.equal(await focused(page), "Your hand");
  await page.keyboard.press("ArrowRight");
  assert.equal(await held(), "6-5");
  await tile(page, "4-1").focus();
  await enter();
  await page.keyboard.press("Tab");
  assert.equal(await focused(page), "Against the 6");
  await page.keyboard.press("Escape");
  assert.equal(await held(), "4-1");

  await analyse(page, "1. 11-15 *\n\n1. 9-13 *");
  await page.focus("#game-number");
  for (const key of ["Control+a", "2"]) await page.keyboard.press(key);
  await enter();
  await page.locator("#study-moves", { hasText: "9-13" }).waitFor();
  assert.equal(await focused(page), "Forward");
});

onPage("long names fit, and odd input gets a clear message", { viewport: PHONE }, async (page) => {
  const players = ["W", "M", "N"].map((letter) => ({ name: letter.repeat(40) }));
  await setUp(page, { game: "dominoes:players=3", players, laws: true });
  await assertFits(page);
  await look(page);
  await page.fill("#typed", "   ");
  await page.keyboard.press("Enter");
  assert.match(await page.innerText("#refusal"), /Type a move first/);
  await press(page, "Resign");
  await change(page, () => press(page, "Give up"));
  await page.locator("#seeds input").last().fill("-5");
  await press(page, "Next game");
  assert.match(await page.innerText("#refusal"), /must be a whole number from 0/);
  await assertFits(page);

  await press(page, "New game");
  await page.getByLabel("Dominoes", { exact: true }).check();
  await page.check("[name=laws]");
  await page.fill("[name=expose]", "30");
  await press(page, "Sit down");
  assert.match(
    await page.innerText("#setup-problem"),
    /exposed in the shuffle must be a whole number from 0 to 28/,
  );
  await page.uncheck("[name=laws]");
  assert.equal((await change(page, () => press(page, "Sit down"))).laws, false);

  await page.click("#to-analyse");
  await page.setInputFiles("#study-file", {
    name: "photo.png",
    mimeType: "image/png",
    buffer: readFileSync("../../docs/images/table.png"),
  });
  await page.locator("#study-problem", { hasText: "not text" }).waitFor();
  assert.ok(await page.isHidden("#study"));
});
