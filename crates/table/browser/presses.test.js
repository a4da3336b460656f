// A doubled press does no more than a single one, whatever its gap, its drift and the screen.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import {
  centre,
  change,
  click,
  DESKTOP,
  FINGER,
  history,
  named,
  PEOPLE,
  PHONE,
  press,
  SIDEWAYS,
  settle,
  setUp,
  square,
  suite,
  tile,
} from "./harness.js";

/** @import { Locator, Page } from "playwright-core" */
/** @import { Setup, Snapshot } from "../page/types.js" */
/**
 * @typedef {object} Case
 * @property {Setup} setup
 * @property {(page: Page) => Promise<Locator>} control Plays up to the control that is pressed twice.
 * @property {string} leaves The game after one press of it, as `state` writes it.
 */

const { onPage } = await suite();
const GAPS_MS = [100, 270, 460, 600];
const DEAL = { game: "dominoes:hand=5", start: "6-6,6-4,5-4,3-3,2-0/6-5,6-2,4-3,4-1,0-0", players: PEOPLE };
const LAWFUL = { ...DEAL, laws: true };
const TWO_WAYS = { ...LAWFUL, moves: ["6-4", "6-5"] };
const STUCK = { game: "dominoes:hand=2", start: "6-6,5-5/1-0,2-1", players: PEOPLE, moves: ["6-6"] };
const ALONE = {
  ...LAWFUL,
  start: "6-6,6-4,6-2,6-1,6-0/0-0,1-1,2-2,3-3,4-4",
  players: [{}, { agent: "easy" }],
};
const HOUSEHOLD = { game: "draughts:rules=household", players: PEOPLE };

/** @param {Page} page */
const curtain = (page) => page.getByRole("button", { name: "Show the hand of" });
/** @param {Page} page */
const look = (page) => change(page, () => click(curtain(page)));
/** @param {number[]} path @returns {Case["control"]} */
const lastOf = (path) => async (page) => {
  for (const number of path.slice(0, -1)) await click(square(page, number));
  await page.locator(`#stage .held`).waitFor({ state: path.length > 1 ? "attached" : "detached" });
  return square(page, path.at(-1) ?? 0);
};
/** @param {Page} page */
async function giveUp(page) {
  await look(page);
  await press(page, "Resign");
  return named(page, "Give up");
}

/** @param {Snapshot} snapshot */
function state(snapshot) {
  const { number, curtain, result, board } = snapshot;
  const touched = board.kind === "draughts" && board.bound.length > 0 && `touched ${board.bound}`;
  const exposed = board.kind === "dominoes" && board.hands.some((hand) => hand.face_up.length) && "exposed";
  const facts = [
    `game ${number}`,
    history(snapshot),
    curtain && "hidden",
    touched,
    exposed,
    result && "over",
  ];
  return facts.filter(Boolean).join(", ");
}

/** The cases that were seen to go wrong, which are pressed at every gap. @type {Record<string, Case>} */
const REPORTED = {
  "a middle tile": {
    setup: DEAL,
    control: (page) => look(page).then(() => tile(page, "5-4")),
    leaves: "game 1, 5-4, hidden",
  },
  "Hint under the laws": { setup: ALONE, control: async (page) => named(page, "Hint"), leaves: "game 1" },
  "a landing square that neglects a capture": {
    setup: { ...HOUSEHOLD, start: "W:W6,14:B9,12" },
    control: lastOf([6, 2]),
    leaves: "game 1, 6-2",
  },
};

/** @type {Record<string, Case>} */
const OTHERS = {
  "a tile that fits both ends": {
    setup: TWO_WAYS,
    control: (page) => look(page).then(() => tile(page, "5-4")),
    leaves: "game 1, 6-4 6-5",
  },
  "an end": {
    setup: TWO_WAYS,
    async control(page) {
      await look(page);
      await click(tile(page, "5-4"));
      return named(page, "Against the 5");
    },
    leaves: "game 1, 6-4 6-5 5-4, hidden",
  },
  "Show the hand": { setup: STUCK, control: async (page) => curtain(page), leaves: "game 1, 6-6" },
  "Can't go": {
    setup: STUCK,
    control: (page) => look(page).then(() => named(page, "Can't go")),
    leaves: "game 1, 6-6 pass, hidden",
  },
  "a tile, against an agent that answers at once": {
    setup: ALONE,
    control: async (page) => tile(page, "6-6"),
    leaves: "game 1, 6-6 pass",
  },
  "Hint after the warning": {
    setup: ALONE,
    control: (page) => change(page, () => press(page, "Hint")).then(() => named(page, "Hint")),
    leaves: "game 1",
  },
  Resign: { setup: ALONE, control: async (page) => named(page, "Resign"), leaves: "game 1" },
  "Give up": { setup: DEAL, control: giveUp, leaves: "game 1, over" },
  "Next game": {
    setup: DEAL,
    async control(page) {
      const yes = await giveUp(page);
      await change(page, () => click(yes));
      return named(page, "Next game");
    },
    leaves: "game 2, hidden",
  },
  "Sit down": {
    setup: DEAL,
    async control(page) {
      await press(page, "New game");
      await page.getByLabel("Dominoes", { exact: true }).check();
      await page.selectOption("[name=who-1]", "");
      return named(page, "Sit down");
    },
    leaves: "game 1, hidden",
  },
  "a piece under the laws": {
    setup: { ...HOUSEHOLD, laws: true, start: "B:W32:B10,9,6" },
    control: lastOf([10]),
    leaves: "game 1, touched 10",
  },
  "a landing square beside the other's piece, under the laws": {
    setup: { ...HOUSEHOLD, laws: true, start: "B:W17,18,19:B9,10,1" },
    control: lastOf([9, 14]),
    leaves: "game 1, 9-14",
  },
  "Stop here": {
    setup: { ...HOUSEHOLD, start: "B:W14,23,32:B9,1" },
    control: (page) => lastOf([9, 18, 18])(page).then(() => named(page, "Stop here")),
    leaves: "game 1, 9x18",
  },
  Undo: {
    setup: { ...HOUSEHOLD, start: "B:W21-32:B1-12", moves: ["9-13", "24-20"] },
    control: async (page) => named(page, "Undo"),
    leaves: "game 1, 9-13",
  },
  "the move that wins": {
    setup: { ...HOUSEHOLD, start: "B:W14:B9" },
    control: lastOf([9, 18]),
    leaves: "game 1, 9x18, over",
  },
};

/**
 * Where a second press does the most harm: up to `drift` pixels toward the nearest other thing that acts.
 * @param {Page} page @param {{x: number, y: number}} from @param {number} drift
 */
function strayFrom(page, from, drift) {
  const toward = (/** @type {typeof from & {drift: number}} */ { x, y, drift }) => {
    const acting = "#question[open] #question-yes, #stage :is(button, .end.open), #next";
    const ways = [...document.querySelectorAll(acting)].flatMap((element) => {
      const { left, right, top, bottom, width } = element.getBoundingClientRect();
      const dx = Math.min(Math.max(x, left + 3), right - 3) - x;
      const dy = Math.min(Math.max(y, top + 3), bottom - 3) - y;
      const length = Math.hypot(dx, dy);
      const isPressed = length === 0 && element.matches(".square");
      const isWeighty = element.matches(".offers *, #question *, #next, :has(.piece)") && length <= drift;
      return width && !isPressed ? [{ dx, dy, length, rank: length - (isWeighty ? 100 : 0) }] : [];
    });
    const [{ dx, dy, length } = { dx: 0, dy: 0, length: 0 }] = ways.sort((a, b) => a.rank - b.rank);
    const share = Math.min(1, drift / (length || 1));
    return { x: x + share * dx, y: Math.min(y + share * dy, innerHeight - 1) };
  };
  return page.evaluate(toward, { ...from, drift });
}

/** @param {Page} page @param {string} name @param {Case} one @param {(control: Locator) => Promise<void>} pressTwice */
async function check(page, name, { setup, control, leaves }, pressTwice) {
  await setUp(page, setup);
  await pressTwice(await control(page));
  assert.equal(state((await settle(page)).snapshot), leaves, name);
  await page.keyboard.press("Escape");
}

for (const [screen, options] of Object.entries({
  "a desktop": { viewport: DESKTOP },
  "a phone": { viewport: PHONE, ...FINGER },
  "a phone held sideways": { viewport: SIDEWAYS, ...FINGER },
})) {
  onPage(
    `a second press is harmless on ${screen}, at any gap and with 40 px of drift`,
    options,
    async (page) => {
      /** @param {{x: number, y: number}} place */
      const pressAt = ({ x, y }) =>
        "hasTouch" in options && options.hasTouch ? page.touchscreen.tap(x, y) : page.mouse.click(x, y);
      /** @param {number} gap @param {number} drift @returns {(control: Locator) => Promise<void>} */
      const twice = (gap, drift) => async (control) => {
        // A press far away, so that the first of the two is not itself taken for a second.
        await pressAt({ x: 2, y: 2 });
        const place = await centre(control);
        await pressAt(place);
        await sleep(gap);
        await pressAt(await strayFrom(page, place, drift));
      };
      for (const [name, one] of Object.entries(REPORTED)) {
        for (const [at, gap] of GAPS_MS.entries())
          await check(page, `${name}, ${gap} ms`, one, twice(gap, [40, 23, 0, 40][at] ?? 0));
      }
      for (const [at, [name, one]] of Object.entries(OTHERS).entries())
        await check(page, name, one, twice(GAPS_MS[at % GAPS_MS.length] ?? 0, 40));
    },
  );
}

onPage("a second Enter is harmless, and what cannot be undone never takes the focus", {}, async (page) => {
  for (const [at, [name, one]] of Object.entries({ ...REPORTED, ...OTHERS }).entries()) {
    await check(page, name, one, async (control) => {
      await page.keyboard.press("Shift");
      await control.press("Enter");
      await sleep(GAPS_MS[(at + 1) % GAPS_MS.length]);
      const final = ":is(#stage .offers button, #stage .hand button, #question-yes, #next):focus";
      await settle(page);
      assert.equal(await page.locator(final).filter({ visible: true }).count(), 0, name);
      await page.keyboard.press("Enter");
    });
  }
});

onPage("a press that was meant, where the last one was, lifts a tile and then lays it", {}, async (page) => {
  await setUp(page, ALONE);
  const { x, y } = await centre(tile(page, "6-6"));
  await change(page, () => page.mouse.click(x + 20, y));
  await page.mouse.click(x + 20, y);
  await page.locator(".hand .held").waitFor();
  assert.match(history(await change(page, () => page.mouse.click(x + 20, y))), /^6-6 pass 6-4/);
});
