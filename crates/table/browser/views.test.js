// The Odds and Runs views.

import assert from "node:assert/strict";
import { appendFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { analyse, change, click, move, named, PHONE, press, suite } from "./harness.js";

const { parlour, onPage } = await suite();

for (const [players, play, hand, figure] of /** @type {const} */ ([
  ["2", "open", "6-6,6-5,6-4,5-5,3-2,1-0,0-0", "73.45%"],
  ["2", "random", "6-5,4-3,4-2,1-0,0-0", "77.50%"],
  ["4", "greedy", "6-5,4-3,4-2,1-0,0-0", null],
])) {
  onPage(
    `each figure of the odds for ${players} who play as ${play} is the command's`,
    { viewport: PHONE },
    async (page) => {
      await page.click("#to-odds");
      for (const [name, value] of Object.entries({
        players,
        play,
        score: "win",
        hand: String(hand.split(",").length),
      }))
        await page.selectOption(`#odds [name=${name}]`, value);
      for (const name of hand.split(",")) await click(page.locator(`#odds [data-tile="${name}"]`));
      await page.waitForSelector(".leads", { timeout: 90_000 });
      const command = (await page.innerText("#odds-result code")).replace("parlour ", "");
      assert.match(command, new RegExp(`--agent ${play} --hand ${hand} `));
      assert.equal(command.includes("block=all,count=team"), players === "4");
      const figures = async (flags = "") => {
        const { win, draw, loss } = JSON.parse((await parlour.run(`${command} --json${flags}`)).stdout);
        return [win, draw, loss].map((share) => `${(100 * share).toFixed(2)}%`);
      };
      const shown = await page.locator(".figures b").allTextContents();
      assert.deepEqual(shown, await figures());
      if (figure) assert.equal(shown[0], figure);
      const leads = await page.locator(".leads li > span").allTextContents();
      assert.deepEqual(leads.toSorted(), hand.split(",").toSorted());
      const wins = await Promise.all(leads.map(async (lead) => (await figures(` --moves ${lead}`))[0]));
      assert.deepEqual(await page.locator(".leads output").allTextContents(), wins);
      assert.equal(await page.textContent("#odds-result h2"), `Best blind lead: ${leads[0]}`);
    },
  );
}

onPage("while a run grows, the value under the pointer stays and no label is clipped", {}, async (page) => {
  const folder = join(parlour.folder, "growing");
  const rows = ["games,seconds,value_loss,opponent,score", "0,0,,greedy,0.1", "500,1,0.001251,greedy,0.6"];
  mkdirSync(folder);
  writeFileSync(join(folder, "metrics.csv"), rows.join("\n"));
  await page.click("#to-runs");
  const card = page.locator("#curves .card").first();
  await card.locator("div").hover({ position: { x: 45, y: 100 } });
  appendFileSync(join(folder, "metrics.csv"), "\n1250000,2,0.001254,greedy,0.9\n");
  await page.getByText("1,250,000 games in").waitFor();
  assert.match(await card.locator(".key").innerText(), /10.0% at 0 games$/);
  assert.equal(await page.locator("#run-list mark").count(), 0);
  assert.ok((await card.locator("text").allTextContents()).includes("0"));
  const clipped = await page.locator("#curves text").evaluateAll(
    (labels) =>
      labels.filter((label) => {
        const box = label.getBoundingClientRect();
        const frame = label.closest("svg")?.getBoundingClientRect() ?? box;
        return (
          box.left < frame.left || box.right > frame.right || box.top < frame.top || box.bottom > frame.bottom
        );
      }).length,
  );
  assert.equal(clipped, 0);
  rmSync(folder, { recursive: true });
});

onPage(
  "a run's curves appear and grow as it trains, and its net can be played",
  { viewport: PHONE },
  async (page) => {
    await page.click("#to-runs");
    await page.getByText("There are no training runs").waitFor();
    for (const games of [128, 256]) {
      await parlour.run(`train draughts --out runs/first --games ${games}`);
      await page.getByText(`${games} games in`).waitFor();
    }
    assert.match((await page.locator("#curves polyline").first().getAttribute("points")) ?? "", /\S+ \S+/);
    const colour = () => page.locator("#run-list label", { hasText: "runs/first" }).getAttribute("class");
    const before = await colour();
    await parlour.run("train dominoes --out runs/earlier --games 64");
    await page.locator("#curves h2", { hasText: "dominoes" }).waitFor();
    assert.deepEqual(
      [await page.locator("#curves h2").allTextContents(), await colour()],
      [["dominoes", "draughts"], before],
    );
    const card = page.locator("#curves .card", { hasText: "runs/first" }).first();
    assert.match(await card.locator(".key").innerText(), /^runs\/first [\d.]+% \[.*\] at 256 games$/);
    await card.locator("div").hover({ position: { x: 45, y: 100 } });
    assert.match(await card.locator(".key").innerText(), /at 0 games$/);
    await analyse(page, "B:W27:B14");
    const judges = await page.locator("#judge option").allTextContents();
    assert.deepEqual(
      judges.filter((name) => name.includes("run")),
      ["The run runs/first"],
    );
    await page.click("#to-runs");
    await click(named(page, "Play it").last());
    const snapshot = await move(page, await change(page, () => press(page, "Sit down")), 0);
    assert.deepEqual([snapshot.players[1]?.name, snapshot.moves.length], ["run:runs/first", 2]);
  },
);
