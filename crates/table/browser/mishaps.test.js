// Nothing is lost to a failed request, a restarted server, a closed tab or a hasty new game.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import {
  analyse,
  change,
  click,
  history,
  move,
  newGame,
  PEOPLE,
  press,
  settle,
  setUp,
  square,
  suite,
  tile,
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

/** @param {import("playwright-core").Page} page */
async function resignAndGoOn(page) {
  await press(page, "Resign");
  await change(page, () => press(page, "Give up"));
  return change(page, () => press(page, "Next game"));
}

onPage("a move, Save or Download is done once when it is the first act after a restart", {}, async (page) => {
  await newGame(page, "Draughts", { "who-1": "" });
  await resignAndGoOn(page);
  await parlour.restart();
  const moved = await change(page, () => square(page, 11).dragTo(square(page, 15)));
  assert.deepEqual([moved.number, moved.players[1]?.score, history(moved)], [2, 1, "11-15"]);

  await parlour.restart(async () => {
    await press(page, "Save");
    await page.getByText("The server does not answer").waitFor();
  });
  await page.getByText("Saved as draughts-1").waitFor();
  assert.deepEqual(readdirSync(join(parlour.folder, "saved-games")), ["draughts-1.jsonl"]);

  await parlour.restart();
  // Playwright does not hear of a download in Firefox, so the file is taken as the page offers it.
  const offered = page.evaluate(
    () =>
      new Promise((resolve) => {
        const link = URL.createObjectURL;
        URL.createObjectURL = (file) => {
          if (file instanceof Blob) resolve(file.text());
          return link(file);
        };
      }),
  );
  await press(page, "Download");
  assert.match(String(await offered), /1\. 11-15/);
  assert.deepEqual(await page.locator(".problem:visible").allTextContents(), []);
});

onPage("a resumed series of dominoes outlasts a restart, a reload and its tab", {}, async (page) => {
  await newGame(page, "Dominoes", { draw: "yes", score: "points", "who-1": "easy" });
  await resignAndGoOn(page);
  await press(page, "Save");
  await page.getByText("Saved as").waitFor();
  await press(page, "New game");
  await page.getByText("Resume a game").click();
  const resumed = await change(page, () => click(page.locator("#saved button").first()));
  await parlour.restart();
  const played = await move(page, resumed, 0);
  assert.ok(played.number === 2 && played.moves.length > resumed.moves.length);
  await parlour.restart();
  await page.reload();
  assert.deepEqual((await settle(page)).snapshot, played);

  await page.goto("about:blank");
  await parlour.restart();
  const { page: other } = await parlour.open({ returns: true });
  assert.deepEqual((await settle(other)).snapshot, played);
  await other.close();
});

onPage("a hand that was taken up can be played after a restart", {}, async (page) => {
  await setUp(page, { game: "dominoes:hand=2", start: "6-6,5-4/6-5,2-1", players: PEOPLE });
  await change(page, () => press(page, "Show the hand of Ann"));
  await parlour.restart();
  assert.equal(history(await change(page, () => click(tile(page, "6-6")))), "6-6");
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

onPage("a game that is left for a new one can be taken up again", {}, async (page) => {
  await setUp(page, { game: "draughts", players: [{ name: "Cy" }, { name: "Di" }] });
  await type(page, "11-15");
  await newGame(page, "Dominoes", {});
  await press(page, "New game");
  await page.getByText("Resume a game").click();
  const resumed = await change(page, () => click(page.locator("#kept button", { hasText: "Cy 0 – Di 0" })));
  assert.equal(history(resumed), "11-15");
});
