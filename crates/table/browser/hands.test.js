// Real hands: double clicks, fingers, the keyboard, and a phone's small screen.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import {
  APART_MS,
  analyse,
  assertFits,
  centre,
  change,
  click,
  history,
  named,
  PHONE,
  press,
  settle,
  setUp,
  square,
  suite,
  tile,
  type,
} from "./harness.js";

/** @import { Locator, Page } from "playwright-core" */

const { parlour, onPage } = await suite();
const PEOPLE = [{ name: "Ann" }, { name: "Bob" }];
const DEAL = { game: "dominoes:hand=5", start: "6-6,6-4,5-4,3-3,2-0/6-5,6-2,4-3,4-1,0-0", players: PEOPLE };
const HOUSEHOLD = { game: "draughts:rules=household", players: PEOPLE };
const TOUCH = { viewport: PHONE, hasTouch: true };
let saves = 0;

/** @param {Page} page */
const curtain = (page) => page.getByRole("button", { name: "Show the hand of" });
/** @param {Page} page */
const look = (page) => change(page, () => click(curtain(page)));
/** @param {Page} page */
const focused = (page) =>
  page.evaluate(() => document.activeElement?.ariaLabel ?? document.activeElement?.textContent);

/**
 * Clicks twice at one place, and returns the game as it then stands. The page is told that the clicks are `ms`
 * apart, however busy the machine is.
 * @param {Locator} control @param {number} ms @param {"mouse" | "touch"} by
 */
async function twice(control, ms, by = "mouse") {
  const page = control.page();
  await sleep(APART_MS);
  const { x, y } = await centre(control);
  const once = () => (by === "mouse" ? page.mouse.click(x, y) : page.touchscreen.tap(x, y));
  await page.evaluate((gap) => {
    addEventListener(
      "pointerup",
      ({ timeStamp }) => {
        const stamp = Object.getOwnPropertyDescriptor(Event.prototype, "timeStamp") ?? {};
        Object.defineProperty(Event.prototype, "timeStamp", {
          get() {
            return this.type === "pointerdown" ? timeStamp + gap : stamp.get?.call(this);
          },
        });
        const undo = () => Object.defineProperty(Event.prototype, "timeStamp", stamp);
        addEventListener("pointerup", undo, { once: true, capture: true });
      },
      { once: true },
    );
  }, ms);
  await once();
  await sleep(ms);
  await once();
  await sleep(150);
  return (await settle(page)).snapshot;
}

for (const [ms, by] of /** @type {const} */ ([
  [100, "mouse"],
  [300, "mouse"],
  [200, "touch"],
])) {
  onPage(
    `a second press of the ${by} after ${ms} ms never acts on what the first brought`,
    by === "touch" ? TOUCH : {},
    async (page) => {
      await setUp(page, { ...DEAL, laws: true });
      assert.equal(history(await twice(curtain(page), ms, by)), "");
      const warned = await twice(named(page, "Hint"), ms, by);
      assert.deepEqual([warned.warned, warned.result], [true, null]);
      const laid = await twice(tile(page, "5-4"), ms, by);
      assert.deepEqual([history(laid), laid.curtain], ["5-4", true]);
      await twice(named(page, "Save"), ms, by);
      const saved = (await page.innerText("#saved-as")).match(/dominoes-(\d+)/)?.[1];
      assert.deepEqual(
        [saved, readdirSync(join(parlour.folder, "saved-games")).length],
        [String(++saves), saves],
      );

      await setUp(page, { ...HOUSEHOLD, start: "B:W14,23,32:B9,1" });
      for (const number of [9, 18]) await click(square(page, number));
      assert.equal(history(await twice(named(page, "Stop here"), ms, by)), "9x18");
      await change(page, () => press(page, "Undo"));
      await click(square(page, 9));
      // The second press would huff the man that the first has put down.
      assert.equal(history(await twice(square(page, 13), ms, by)), "9-13");
    },
  );
}

onPage("a second Enter is ignored, unless a click comes between", {}, async (page) => {
  // Events that are made together have the same time, however busy the machine is.
  const acted = await page.evaluate(() => {
    const enter = () => new KeyboardEvent("keydown", { key: "Enter", cancelable: true });
    const events = [enter(), enter(), new PointerEvent("pointerdown"), enter()];
    return events.map((event) => document.body.dispatchEvent(event));
  });
  assert.deepEqual(acted, [true, false, true, true]);
});

onPage("a finger plays both games, and sees each ruling with the board", TOUCH, async (page) => {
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
  await inView("To ask again loses", "#stage .cloth");
  await sleep(APART_MS);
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
  await sleep(APART_MS);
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
  const enter = async () => {
    await sleep(300);
    await page.keyboard.press("Enter");
  };
  await setUp(page, { ...HOUSEHOLD, start: "B:W14:B9", moves: ["9-13"] });
  await named(page, "Huff 13").focus();
  await change(page, enter);
  assert.equal(await focused(page), "Next game");
  await change(page, enter);
  assert.match((await focused(page)) ?? "", /^\d+, /);
  await press(page, "New game");
  await change(page, () => named(page, "Sit down").press("Enter"));
  assert.match((await focused(page)) ?? "", /^\d+, /);

  const held = () => page.evaluate(() => document.activeElement?.getAttribute("data-tile"));
  await setUp(page, { ...DEAL, laws: true, moves: ["6-6"] });
  await change(page, enter);
  assert.equal(await held(), "6-5");
  await tile(page, "4-1").focus();
  await enter();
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
  await change(page, () => press(page, "Resign"));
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
    buffer: await page.screenshot(),
  });
  await page.locator("#study-problem", { hasText: "not text" }).waitFor();
  assert.ok(await page.isHidden("#study"));
});
