// Whole games.

import assert from "node:assert/strict";
import { test } from "node:test";
import { layArm } from "../page/tiles.js";
import {
  analyse,
  change,
  click,
  history,
  move,
  newGame,
  PEOPLE,
  PHONE,
  playOn,
  press,
  settle,
  setUp,
  square,
  suite,
  tile,
  type,
} from "./harness.js";

const { onPage } = await suite();

onPage("a whole game of draughts against an agent is played and scored", {}, async (page) => {
  const end = await playOn(page, await newGame(page, "Draughts", { "who-1": "medium" }));
  assert.equal(await page.textContent("#status"), end.result);
  assert.equal(await page.locator("#moves li").count(), end.moves.length);
  assert.ok(end.board.kind === "draughts");
  assert.equal(await page.locator("#stage .piece").count(), end.board.squares.replaceAll(".", "").length);
  assert.equal(await page.locator("#stage .king").count(), end.board.squares.replace(/[.bw]/g, "").length);
  const next = await change(page, () => press(page, "Next game"));
  assert.deepEqual(
    [next.players[0]?.role, next.players.reduce((sum, { score }) => sum + score, 0)],
    ["White", 1],
  );
});

onPage("a series of the draw game is played to 100 points, and no hidden tile is sent", {}, async (page) => {
  /** @type {string[]} */
  const leaks = [];
  page.on("response", async (response) => {
    /** @type {Partial<import("../page/types.js").Reply>} */
    const reply = await response.json().catch(() => ({}));
    const { board, players, turn, viewer } = reply.scene ?? {};
    if (board?.kind !== "dominoes" || turn === null) return;
    const own = board.hands[players?.[viewer ?? -1]?.seat ?? -1]?.tiles ?? [];
    const known = [...own, ...board.line.map((laid) => laid.join("-"))];
    const sent = JSON.stringify(reply).match(/\b[0-6]-[0-6]\b/g) ?? [];
    leaks.push(
      ...sent.filter((name) => !known.includes(name) && !known.includes([...name].reverse().join(""))),
    );
  });
  let now = await newGame(page, "Dominoes", { draw: "yes", score: "points", "who-1": "medium" });
  assert.equal(await page.locator("#stage .undealt .tile").count(), 14);
  let [total, drew] = [0, false];
  for (;;) {
    now = await playOn(page, now);
    assert.ok(now.board.kind === "dominoes");
    const [first = 0, second = 0] = now.board.hands.map(({ tiles }) =>
      [...tiles.join("").replaceAll("-", "")].reduce((sum, pips) => sum + Number(pips), 0),
    );
    total += Math.abs(first - second);
    drew ||= now.moves.some(({ player, text }) => player === 0 && text === "draw");
    const scores = (await page.locator("#players output").allTextContents()).map(Number);
    assert.equal((scores[0] ?? 0) + (scores[1] ?? 0), total);
    if (Math.max(...scores) >= 100) break;
    now = await change(page, () => press(page, "Next game"));
  }
  assert.match(await page.innerText("#status"), /won the series to 100/);
  assert.deepEqual([drew, leaks, await page.isVisible("#next")], [true, [], false]);
});

onPage("a whole household game is played by drag, keyboard and click, with a huff", {}, async (page) => {
  await newGame(page, "Draughts", { rules: "household", "who-1": "" });
  await change(page, () => square(page, 11).dragTo(square(page, 15)));
  await change(page, async () => {
    await square(page, 22).focus();
    for (const key of ["Enter", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  });
  await type(page, "9-13");
  assert.deepEqual(await page.locator("#stage .offers button").allTextContents(), [
    "Huff 15",
    "Compel the capture",
    "Let it stand",
  ]);
  const huffed = await change(page, () => press(page, "Huff 15"));
  assert.equal(history(huffed), "11-15 22-18 9-13 huff-15");
  assert.equal(await square(page, 15).getAttribute("aria-label"), "15, empty");
  assert.match((await playOn(page, huffed)).result ?? "", /won|drew/);
});

onPage("an agent's capture is shown leap by leap", { reducedMotion: "no-preference" }, async (page) => {
  await analyse(page, "B:W27:B14,19,K1");
  await change(page, () => press(page, "Play on"));
  await square(page, 19).click();
  await square(page, 23).click();
  await page.waitForFunction(() => document.querySelector("#stage .taken")?.ariaLabel === "23, black man");
  await page.waitForSelector('#stage [aria-label="9, white man"]');
  assert.equal(await page.locator("#stage .piece").count(), 2);
});

onPage("under the laws a touched piece must move, and nothing is drawn over the board", {}, async (page) => {
  await newGame(page, "Draughts", { "who-1": "" }, true);
  await press(page, "I adjust");
  await click(square(page, 12));
  await page.getByText("adjusted the piece on 12").waitFor();
  await change(page, () => square(page, 9).click());
  await square(page, 11).click();
  await page.getByText("Law V, touch and move: the piece on 9").waitFor();
  assert.equal(await page.locator("#stage :is(.target, .last, .hint)").count(), 0);
  const crossed = await change(page, async () => {
    await square(page, 9).hover();
    await page.mouse.down();
    await square(page, 13).hover();
  });
  assert.equal(history(crossed), "9-13");
});

onPage(
  "a whole game of dominoes is played on a phone, saved halfway and resumed",
  { viewport: PHONE },
  async (page) => {
    const first = await newGame(page, "Dominoes", { players: "4" });
    const led = await change(page, () =>
      page.locator(".hand button").first().dragTo(page.locator("#stage .cloth")),
    );
    assert.equal(await page.locator("#stage .rack .bone:not(.back)").count(), 0);
    assert.deepEqual([history(first), led.moves[0]?.player], ["", 0]);
    await press(page, "Save");
    await page.getByText("Saved as dominoes-1").waitFor();
    await press(page, "New game");
    await page.getByText("Resume a game").click();
    const saved = page.locator("#saved button");
    assert.match(
      await saved.innerText(),
      /^You 0 – Parlour 2 .*Game 1 is unfinished, after \d moves.*dominoes-1 · \d+ \w+ 20/s,
    );
    const resumed = await change(page, () => click(saved));
    assert.deepEqual(resumed.board, led.board);
    const end = await playOn(page, resumed);
    assert.ok(end.board.kind === "dominoes");
    const pips = end.board.line.flat().reduce((sum, number) => sum + number);
    assert.equal(await page.locator("#stage .line circle").count(), pips);
    await press(page, "Analyse");
    await page.waitForSelector("#study-opinions table");
    assert.equal(await page.locator("#study-stage .rack .bone:not(.back)").count(), 28);
  },
);

onPage("at a shared screen a hand waits for its owner, and a wrong tile is challenged", {}, async (page) => {
  await newGame(page, "Dominoes", { "who-1": "" }, true);
  const look = () => change(page, () => click(page.getByRole("button", { name: "Show the hand of" })));
  assert.equal(await page.locator("#stage .bone:not(.back)").count(), 0);
  await look();
  await change(page, () => page.locator(".hand button").first().press("Enter"));
  const { board } = await look();
  assert.ok(board.kind === "dominoes");
  const wrong = board.hands[1]?.tiles.find((tile) => board.legal.every((lay) => lay.tile !== tile));
  await click(tile(page, wrong ?? ""));
  await change(page, () => page.click("[data-end=left]"));
  await change(page, () => press(page, "Challenge"));
  assert.match((await page.textContent("#notices")) ?? "", /Law 6.*taken back/);
  assert.equal((await move(page, await look(), 0)).moves.length, 2);
});

onPage("a move made while a hint is worked out shows at once", {}, async (page) => {
  await newGame(page, "Draughts", { "who-1": "" });
  // The hint never comes.
  await page.route("**/think", () => {});
  await press(page, "Hint");
  await page.waitForSelector("#hint[aria-busy]");
  assert.equal(history(await type(page, "11-15")), "11-15");
  assert.equal(await square(page, 15).getAttribute("aria-label"), "15, black man");
});

onPage(
  "a click on a later landing square of a household capture asks whether to leap on",
  {},
  async (page) => {
    const setup = { game: "draughts:rules=household", players: PEOPLE, start: "B:W6,14,23,32:B2,4" };
    for (const [last, played] of /** @type {const} */ ([
      [() => press(page, "Stop here"), "2x9x18"],
      [() => click(square(page, 27)), "2x9x18x27"],
    ])) {
      await setUp(page, setup);
      for (const number of [2, 18]) await click(square(page, number));
      assert.equal(await page.textContent("#stage .offers"), "Leap on, or Stop here");
      assert.equal(history(await change(page, last)), played);
    }
  },
);

onPage("giving up for points names its cost first, and the score shows its sum", {}, async (page) => {
  const start = "6-6,5-5,3-2/0-0,1-1,4-4";
  const setup = { game: "dominoes:hand=3,score=points", start, players: [{}, { agent: "easy" }], laws: true };
  for (const [control, yes] of /** @type {const} */ ([
    ["Resign", "Give up"],
    ["Hint", "Ask, and lose"],
  ])) {
    await setUp(page, setup);
    if (control === "Hint") await change(page, () => press(page, "Hint"));
    await press(page, control);
    assert.match(await page.innerText("#question"), /the pips in your hand: 12 \+ 10 \+ 5 = 27/);
    await change(page, () => press(page, yes));
    assert.match(await page.innerText("#status"), /You 12 \+ 10 \+ 5 = 27\. Points scored: 27/);
    assert.match(await page.locator("#players li").last().innerText(), /0 \+ 27 =\s*27/);
  }
});

onPage("Undo is off once the hands are turned up", {}, async (page) => {
  const setup = { game: "dominoes:hand=2", start: "6-6,5-4/6-5,2-1", players: PEOPLE, moves: ["6-6", "6-5"] };
  await setUp(page, setup);
  await change(page, () => press(page, "Show the hand of Ann"));
  assert.ok(await page.isEnabled("#undo"));
  await change(page, () => click(tile(page, "5-4")));
  assert.ok(await page.isDisabled("#undo"));
});

onPage("the setup names the partners and takes any target", {}, async (page) => {
  await press(page, "New game");
  await page.getByLabel("Dominoes", { exact: true }).check();
  await page.selectOption("#setup [name=players]", "4");
  await page.selectOption("#setup [name=score]", "points");
  const labels = await page.locator("#seats label > span").allTextContents();
  assert.deepEqual([labels[0], labels[3]], ["Player 1, partner of 3", "Player 4, partner of 2"]);
  await page.fill("[name=target]", "0");
  await press(page, "Sit down");
  assert.match(await page.innerText("#setup-problem"), /wins the series must be a whole number from 1/);
  await page.fill("[name=target]", "61");
  const { target, players } = await change(page, () => press(page, "Sit down"));
  assert.deepEqual([target, players.map(({ side }) => side)], [61, [0, 1, 0, 1]]);
});

onPage("hint and undo work, and a reload comes back to the same table", {}, async (page) => {
  await change(page, () => press(page, "Hint"));
  assert.equal(await page.locator("#stage .hint").count(), 2);
  assert.match(await page.innerText("#why-body"), /a sure loss/);
  await move(page, (await settle(page)).snapshot, 0);
  await page.reload();
  assert.equal((await settle(page)).snapshot.moves.length, 2);
  assert.equal(history(await change(page, () => press(page, "Undo"))), "");
});

test("no two tiles of a bending line overlap or leave the cloth", () => {
  for (let pattern = 0; pattern < 600; pattern++) {
    const reach = 5.5 + (pattern % 10) / 2;
    const doubles = Array.from(
      { length: 28 },
      (_, at) => (Math.imul(pattern + 1, 0x9e3779b1) >>> at) % 4 === 1,
    );
    const halves = /** @type {const} */ ([1, -1]).flatMap((sign) =>
      layArm(doubles, pattern % 3 ? 1 : 0.5, reach, sign).flat(),
    );
    halves.forEach(({ x, y }, at) => {
      assert.ok(Math.abs(x) + 0.5 <= reach, `pattern ${pattern}`);
      assert.ok(
        halves.slice(0, at).every((other) => Math.max(Math.abs(other.x - x), Math.abs(other.y - y)) >= 1),
        `pattern ${pattern}`,
      );
    });
    const arm = layArm(doubles, 1, reach, 1);
    arm.forEach((tile, at) => {
      const strangers = arm.slice(0, Math.max(0, at - 1)).flat();
      const touches = tile.some(({ x, y }) =>
        strangers.some((other) => Math.hypot(other.x - x, other.y - y) < Math.SQRT2),
      );
      assert.ok(!touches, `pattern ${pattern}: tile ${at} touches one that it does not join`);
    });
  }
});
