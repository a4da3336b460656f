// Nothing is lost to a failed request, a restarted server, a reload or a hasty new game.

import assert from "node:assert/strict";
import {
  analyse,
  change,
  click,
  history,
  move,
  newGame,
  press,
  settle,
  square,
  suite,
  type,
} from "./harness.js";

const { parlour, onPage } = await suite();

/**
 * Makes the next request to a route fail, either before it reaches the server or after.
 * @param {import("playwright-core").Page} page @param {string} route @param {"request" | "answer"} lost
 */
function failOnce(page, route, lost) {
  return page.evaluate(
    ([pattern = "", when]) => {
      const real = window.fetch;
      window.fetch = async (address, options) => {
        if (!options?.body || !new RegExp(pattern).test(String(address))) return real(address, options);
        window.fetch = real;
        if (when === "answer") await real(address, options);
        throw new TypeError("Failed to fetch");
      };
    },
    [route, lost],
  );
}

for (const lost of /** @type {const} */ (["request", "answer"])) {
  onPage(
    `play and analysis continue, and nothing is done twice, when one ${lost} is lost`,
    {},
    async (page) => {
      await failOnce(page, "think$", lost);
      await type(page, "9-13");
      await failOnce(page, "tables/\\w+$", lost);
      const second = await move(page, (await settle(page)).snapshot, 0);
      assert.ok(second.board.kind === "draughts" && second.moves.length === 4);
      assert.equal(
        await page.locator("#stage .piece").count(),
        second.board.squares.replaceAll(".", "").length,
      );
      await failOnce(page, "tables/\\w+$", lost);
      assert.equal((await change(page, () => press(page, "Undo"))).moves.length, 2);
      await failOnce(page, "review$", lost);
      await analyse(page, '[FEN "B:W27:B14"] 1. 14-17 27-23 *');
      assert.deepEqual(await page.locator(".problem:visible").allTextContents(), []);
    },
  );
}

onPage("after a restart draughts is restored, and dominoes points to the saved games", {}, async (page) => {
  await newGame(page, "Draughts", { "who-1": "" });
  await type(page, "11-15");
  await parlour.restart();
  assert.equal(history(await change(page, () => square(page, 22).dragTo(square(page, 18)))), "11-15");
  assert.equal(await square(page, 22).getAttribute("aria-label"), "22, white man");
  await page.locator("#loss", { hasText: "restored" }).waitFor();

  const led = await move(page, await newGame(page, "Dominoes", { "who-1": "easy" }), 0);
  await press(page, "Save");
  await page.getByText("Saved as").waitFor();
  await parlour.restart();
  await page.reload();
  await press(page, "Saved games");
  assert.deepEqual((await change(page, () => click(page.locator("#saved button")))).board, led.board);
});

onPage("an analysis outlasts a reload and a restart, with the reader's warnings", {}, async (page) => {
  await analyse(page, '1. 9-13 *\n\n[FEN "B:W27:B14"] [Result "1-0"] 1. 14-17 27-23 0-1');
  await page.click('#game-list [data-number="2"]');
  await page.locator("#study-warnings", { hasText: "line 3" }).waitFor();
  await press(page, "Forward");
  await page.reload();
  await page.locator("#study-warnings", { hasText: "line 3" }).waitFor();
  assert.equal(await page.textContent(".fen"), "W:W27:B17");
  await parlour.restart();
  await page.click('#game-list [data-number="1"]');
  await page.locator("#study-moves", { hasText: "9-13" }).waitFor();
});

onPage("an unsaved game is left only after a question", {}, async (page, tab) => {
  await newGame(page, "Draughts", { "who-1": "" });
  assert.deepEqual(tab.questions, []);
  await type(page, "11-15");
  tab.agrees = false;
  await press(page, "New game");
  await press(page, "Sit down");
  await press(page, "Cancel");
  await analyse(page, "B:W27:B14");
  await press(page, "Play on");
  await page.click("#to-play");
  assert.deepEqual([tab.questions.length, history((await settle(page)).snapshot)], [2, "11-15"]);
  await press(page, "Save");
  await page.getByText("Saved as").waitFor();
  assert.deepEqual([history(await newGame(page, "Draughts", {})), tab.questions.length], ["", 2]);
});
