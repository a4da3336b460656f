// The Runs view: the curves of the training runs under the server's folder, as they grow.

import { ask, sentence } from "./api.js";
import { drawChart } from "./chart.js";
import { button, fill, find, html, part } from "./dom.js";
import { openSetup } from "./setup.js";

/** @import { Measurement, Run } from "./types.js" */

const POLL_MS = 2000;
/** A run whose metrics changed within so many seconds is shown as active. */
const ACTIVE = 60;
const axis = find("runs-axis", HTMLSelectElement);
/** Whether each run is drawn, where the user has said. @type {Map<string, boolean>} */
const ticked = new Map();
/** @type {Run[]} */
let runs = [];
let drawn = "";

/** @param {Run} run @param {number} index */
const isShown = (run, index) => ticked.get(run.name) ?? index < 6;

/** @param {Run} run @param {number} index */
function runItem(run, index) {
  const box = html("input", { type: "checkbox", checked: isShown(run, index) });
  box.addEventListener("change", () => {
    ticked.set(run.name, box.checked);
    drawCharts();
  });
  const last = run.rows.at(-1);
  const size = last
    ? `${last.games.toLocaleString("en")} games in ${Math.round(last.seconds)} s`
    : "Not measured yet";
  return html(
    "li",
    {},
    html("label", { class: `colour-${index % 6}` }, box, html("b", {}, run.name)),
    html(
      "span",
      {},
      run.problem ? sentence(run.problem) : size,
      run.age < ACTIVE && html("mark", {}, "active"),
    ),
    run.playable && button("Play it", () => openSetup(`run:${run.name}`)),
  );
}

/** @param {(row: Measurement) => Omit<import("./chart.js").Point, "x"> | null} read */
function seriesOf(read) {
  const along = axis.value === "seconds" ? "seconds" : "games";
  return runs.flatMap((run, colour) => {
    const points = run.rows.flatMap((row) => {
      const point = read(row);
      return point ? [{ ...point, x: row[along] }] : [];
    });
    return isShown(run, colour) && points.length ? [{ points, colour }] : [];
  });
}

/** Before the first game there is no loss. @param {Measurement} row @param {number | null} y */
const lossOf = (row, y) => (y === null || row.games === 0 ? null : { y });

function drawCharts() {
  const opponents = new Set(runs.filter(isShown).flatMap(({ rows }) => rows.map((row) => row.opponent)));
  const scores = [...opponents].map((opponent) => ({
    label: `Score against ${opponent}`,
    range: /** @type {[number, number]} */ ([0, 1]),
    format: (/** @type {number} */ share) => `${Math.round(100 * share)}%`,
    series: seriesOf(({ opponent: met, score, score_low, score_high }) =>
      met === opponent && score !== null ? { y: score, low: score_low, high: score_high } : null,
    ),
  }));
  const losses = [
    { label: "Value loss", series: seriesOf((row) => lossOf(row, row.value_loss)) },
    { label: "Policy loss", series: seriesOf((row) => lossOf(row, row.policy_loss)) },
  ];
  const charts = [...scores, ...losses]
    .filter(({ series }) => series.length)
    .map((chart) => ({ chart, title: html("h2", {}, chart.label) }));
  fill(part("curves"), ...charts.map(({ title }) => html("section", { class: "card" }, title)));
  for (const { chart, title } of charts) {
    title.after(
      drawChart({ ...chart, width: title.clientWidth || 320, height: 210, across: axis.value }).picture,
    );
  }
}

export async function refreshRuns() {
  if (part("runs").hidden || document.hidden) return;
  try {
    runs = await ask("runs");
    fill(part("runs-problem"));
  } catch (problem) {
    fill(part("runs-problem"), sentence(problem));
  }
  // Drawing again for nothing would take the keyboard's focus away.
  const state = JSON.stringify([innerWidth, runs.map((run) => ({ ...run, age: run.age < ACTIVE }))]);
  if (state === drawn) return;
  drawn = state;
  part("runs-empty").hidden = runs.length > 0;
  part("runs-found").hidden = runs.length === 0;
  fill(part("run-list"), ...runs.map(runItem));
  drawCharts();
}

export function startRuns() {
  axis.addEventListener("change", drawCharts);
  setInterval(refreshRuns, POLL_MS);
}
