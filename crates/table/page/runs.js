// The Runs view: the curves of the training runs under the server's folder, as they grow.

import { ask, sentence } from "./api.js";
import { drawChart } from "./chart.js";
import { button, fill, find, html, part, percent, svg } from "./dom.js";
import { recall, remember } from "./memory.js";
import { openSetup } from "./setup.js";

/** @import { Point } from "./chart.js" */
/** @import { Measurement, Run } from "./analysis-types.js" */
/**
 * @typedef {object} Measure
 * @property {string} title
 * @property {(row: Measurement) => Omit<Point, "x"> | null} read
 * @property {(value: number) => string} show
 * @property {Partial<import("./chart.js").Chart>} [axis]
 */

const POLL_MS = 2000;
/** A run whose metrics changed within so many seconds is shown as active. */
const ACTIVE = 60;
const COLOURS = 6;
const axis = find("runs-axis", HTMLSelectElement);
/** A run keeps its colour and its tick as other runs come and go. @type {Map<string, {colour: number, shown: boolean}>} */
const looks = new Map(recall("runs", []));
/** @type {Run[]} */
let runs = [];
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

/** @param {Run} run */
function runItem(run) {
  const [look, last] = [lookOf(run), run.rows.at(-1)];
  const box = html("input", { type: "checkbox", checked: look.shown, "data-key": `show ${run.name}` });
  box.addEventListener("change", () => {
    look.shown = box.checked;
    remember("runs", [...looks]);
    drawCharts();
  });
  const size = last
    ? `${last.games.toLocaleString("en")} games in ${Math.round(last.seconds)} s`
    : "Not measured yet";
  return html(
    "li",
    {},
    html("label", { class: `colour-${look.colour}` }, box, html("b", {}, run.name)),
    html(
      "span",
      {},
      run.game && `${run.game} · `,
      run.problem ? sentence(run.problem) : size,
      run.age < ACTIVE && html("mark", {}, "active"),
    ),
    run.playable && button("Play it", () => openSetup(`run:${run.name}`), { "data-key": `play ${run.name}` }),
  );
}

/** @param {Run[]} group @returns {Measure[]} */
function measuresOf(group) {
  const opponents = new Set(group.flatMap(({ rows }) => rows.map((row) => row.opponent)));
  /** @type {Measure[]} */
  const scores = [...opponents].map((opponent) => ({
    title: `Score against ${opponent}`,
    read: ({ opponent: met, score, score_low, score_high }) =>
      met === opponent && score !== null ? { y: score, low: score_low, high: score_high } : null,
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

/** A chart with a key, which gives the values under the pointer, or else the latest. @param {Run[]} group @param {Measure} measure */
function chartCard(group, { title, read, show, axis: scale }) {
  const along = axis.value === "seconds" ? "seconds" : "games";
  const all = group.map((run) => {
    const points = run.rows.flatMap((row) => {
      const point = read(row);
      return point ? [{ ...point, x: row[along] }] : [];
    });
    return { name: run.name, colour: lookOf(run).colour, points };
  });
  const series = all.filter(({ points }) => points.length);
  if (!series.length) return [];
  const [heading, key] = [html("h3", {}, title), html("ul", { class: "key" })];
  const draw = () => {
    const size = { width: heading.clientWidth || 320, height: 210 };
    const { picture, x, y, valueAt } = drawChart({ label: title, series, across: along, ...size, ...scale });
    const marks = picture.appendChild(svg("g"));
    const point = (/** @type {number} */ at) => {
      const nearest = series.map(({ name, colour, points }) => ({
        ...points.reduce((best, one) => (Math.abs(one.x - at) <= Math.abs(best.x - at) ? one : best)),
        name,
        class: `colour-${colour}`,
      }));
      const lines = nearest.map((one) => {
        const interval = one.low != null && one.high != null ? ` [${show(one.low)}, ${show(one.high)}]` : "";
        const place = `at ${Math.round(one.x).toLocaleString("en")} ${along}`;
        return html(
          "li",
          { class: one.class },
          html("b", {}, one.name),
          ` ${show(one.y)}${interval} ${place}`,
        );
      });
      fill(key, ...lines);
      fill(
        marks,
        ...nearest.map((one) => svg("circle", { class: one.class, cx: x(one.x), cy: y(one.y), r: 4 })),
      );
    };
    picture.onpointerdown = picture.onpointermove = (event) => point(valueAt(event));
    picture.onpointerleave = ({ pointerType }) => pointerType === "mouse" && point(Number.MAX_SAFE_INTEGER);
    point(Number.MAX_SAFE_INTEGER);
    heading.after(picture);
  };
  return [{ element: html("section", { class: "card" }, heading, key), draw }];
}

/** Scores and losses of different games have nothing to do with each other, so each game has its own charts. */
function drawCharts() {
  const shown = runs.filter((run) => lookOf(run).shown);
  const groups = [...new Set(shown.map(({ game }) => game))].map((game) => {
    const group = shown.filter((run) => run.game === game);
    return { game, cards: measuresOf(group).flatMap((measure) => chartCard(group, measure)) };
  });
  const sections = groups.flatMap(({ game, cards }) =>
    cards.length
      ? [html("h2", {}, game ?? "Runs that name no game"), ...cards.map(({ element }) => element)]
      : [],
  );
  fill(part("curves"), ...sections);
  // A chart is drawn at the width that its card has got.
  for (const { draw } of groups.flatMap(({ cards }) => cards)) draw();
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
  // Drawing again for nothing would take away the values under the pointer.
  const state = JSON.stringify([innerWidth, runs.map((run) => ({ ...run, age: run.age < ACTIVE }))]);
  if (state === drawn || part("runs").hidden) return;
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
