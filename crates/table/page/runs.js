// The Runs view: the curves of the training runs under the server's folder, as they grow.

import { ask, sentence } from "./api.js";
import { CurveCard } from "./curve-card.js";
import { button, fill, find, html, part, percent } from "./dom.js";
import { recall, remember } from "./memory.js";
import { openSetup } from "./setup.js";

/** @import { Measurement, Run } from "./analysis-types.js" */
/** @import { Measure } from "./curve-card.js" */

const POLL_MS = 500;
const COLOURS = 6;
const axis = find("runs-axis", HTMLSelectElement);
/** A run keeps its colour and its tick as other runs come and go. @type {Map<string, {colour: number, shown: boolean}>} */
const looks = new Map(recall("runs", []));
/** @type {Run[]} */
let runs = [];
/** Rows and cards outlast each poll, so that neither a press nor the value under the pointer is lost. */
const kept = {
  rows: /** @type {Map<string, RunRow>} */ (new Map()),
  cards: /** @type {Map<string, CurveCard>} */ (new Map()),
  headings: /** @type {Map<string, HTMLElement>} */ (new Map()),
};
let drawn = "";
let polling = false;

/** A run that is new gets the colour that its game's runs use least. @param {Run} run */
function lookOf(run) {
  const known = looks.get(run.name);
  if (known) return known;
  const others = runs.flatMap(({ name, game }) => (game === run.game && looks.get(name)) || []);
  const uses = Array.from(
    { length: COLOURS },
    (_, at) => others.filter(({ colour }) => colour === at).length,
  );
  const look = { colour: uses.indexOf(Math.min(...uses)), shown: others.length < COLOURS };
  remember("runs", [...looks.set(run.name, look)]);
  return look;
}

/** @template T @param {Map<string, T>} known @param {string} key @param {() => T} make */
function keep(known, key, make) {
  const found = known.get(key) ?? make();
  known.set(key, found);
  return found;
}

/** Leaves `parent` alone if it has these children already. @param {HTMLElement} parent @param {HTMLElement[]} children */
function arrange(parent, children) {
  const isSame = children.every((child, at) => parent.children[at] === child);
  if (!isSame || children.length !== parent.children.length) fill(parent, ...children);
}

/** A run's line in the list. */
class RunRow {
  #facts = html("span");
  #play;

  /** @param {Run} run */
  constructor(run) {
    const look = lookOf(run);
    const box = html("input", { type: "checkbox", checked: look.shown, "data-key": `show ${run.name}` });
    box.addEventListener("change", () => {
      look.shown = box.checked;
      remember("runs", [...looks]);
      drawCharts();
    });
    const label = html("label", { class: `colour-${look.colour}` }, box, html("b", {}, run.name));
    this.#play = button("Play it", () => openSetup(`run:${run.name}`), { "data-key": `play ${run.name}` });
    this.element = html("li", {}, label, this.#facts, this.#play);
  }

  /** @param {Run} run */
  show({ game, problem, active, playable, rows }) {
    const last = rows.at(-1);
    const time = last?.seconds == null ? "" : ` in ${Math.round(last.seconds)} s`;
    const size = last ? `measured after ${last.games.toLocaleString("en")} games${time}` : "not measured yet";
    const state = problem ? sentence(problem) : size;
    fill(this.#facts, game && `${game} · `, state, active && html("mark", {}, "active"));
    this.#play.hidden = !playable;
    return this.element;
  }
}

/** @param {Run[]} group @returns {Measure[]} */
function measuresOf(group) {
  const opponents = new Set(group.flatMap(({ rows }) => rows.map((row) => row.opponent)));
  /** @type {Measure[]} */
  const scores = [...opponents].map((opponent) => ({
    title: `Score against ${opponent}`,
    read: ({ opponent: met, score, score_low, score_high, qualifications }) =>
      met === opponent && score !== null
        ? { y: score, low: score_low, high: score_high, note: qualifications }
        : null,
    show: (share) => percent(share, 1),
    axis: { range: [0, 1], format: (share) => percent(share, 0) },
  }));
  /** Before the first game there is no loss. @param {string} title @param {"value_loss" | "policy_loss"} key @returns {Measure} */
  const loss = (title, key) => ({
    title,
    read: ({ games, [key]: y }) => (y === null || games === 0 ? null : { y }),
    show: (value) => value.toFixed(3),
  });
  return [...scores, loss("Value loss", "value_loss"), loss("Policy loss", "policy_loss")];
}

/** The curve of each run that has one. @param {Run[]} group @param {Measure} measure @param {"games" | "seconds"} along */
function curvesOf(group, { read }, along) {
  const curves = group.map((run) => {
    const points = run.rows.flatMap((row) => {
      const point = read(row);
      const x = row[along];
      return point && x !== null ? [{ ...point, x }] : [];
    });
    return { name: run.name, colour: lookOf(run).colour, points };
  });
  return curves.filter(({ points }) => points.length);
}

/** Scores and losses of different games have nothing to do with each other, so each game has its own charts. */
function drawCharts() {
  const along = axis.value === "seconds" ? "seconds" : "games";
  const shown = runs.filter((run) => lookOf(run).shown);
  const elements = [];
  const charts = [];
  for (const game of new Set(shown.map(({ game }) => game))) {
    const group = shown.filter((run) => run.game === game);
    const title = game ?? "Runs that name no game";
    const drawable = measuresOf(group)
      .map((measure) => ({ measure, curves: curvesOf(group, measure, along) }))
      .filter(({ curves }) => curves.length);
    if (drawable.length) elements.push(keep(kept.headings, title, () => html("h2", {}, title)));
    for (const { measure, curves } of drawable) {
      const card = keep(kept.cards, `${title} ${measure.title}`, () => new CurveCard(measure));
      elements.push(card.element);
      charts.push({ card, curves });
    }
  }
  arrange(part("curves"), elements);
  // A chart is drawn at the width that its card has got.
  for (const { card, curves } of charts) card.draw(curves, along);
}

export async function refreshRuns() {
  if (part("runs").hidden || document.hidden || polling) return;
  polling = true;
  try {
    runs = await ask("runs");
    fill(part("runs-problem"));
  } catch (problem) {
    fill(part("runs-problem"), sentence(problem));
  }
  polling = false;
  const state = JSON.stringify([innerWidth, runs]);
  if (state === drawn || part("runs").hidden) return;
  drawn = state;
  part("runs-empty").hidden = runs.length > 0;
  part("runs-found").hidden = runs.length === 0;
  const rows = runs.map((run) => keep(kept.rows, run.name, () => new RunRow(run)).show(run));
  arrange(part("run-list"), rows);
  drawCharts();
}

export function startRuns() {
  axis.addEventListener("change", drawCharts);
  setInterval(refreshRuns, POLL_MS);
}
