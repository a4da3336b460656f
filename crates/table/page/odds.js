// The Odds view: a leader's hand, its chances and its best lead.

import { ask, latestOnly, sentence } from "./api.js";
import { classes, fill, find, html, onClick, part, percent } from "./dom.js";
import { recall, remember } from "./memory.js";
import { signed } from "./opinions.js";
import { RuleFields } from "./rules.js";
import { TILES, tileButtons, tilePicture } from "./tiles.js";

/** @import { Chances, Odds } from "./analysis-types.js" */

const form = find("odds-form", HTMLFormElement);
const rules = new RuleFields();
const buttons = tileButtons(toggle);
/** @type {string[]} */
let hand = [];
/** Aborting a question makes the server stop working on it. */
const asking = latestOnly();

/** @param {string} name */
const field = (name) => String(new FormData(form).get(name));
const size = () => Number(field("hand"));

/** @param {string} tile */
function toggle(tile) {
  update(hand.includes(tile) ? hand.filter((held) => held !== tile) : [...hand, tile]);
}

/** @param {Chances} chances */
function bar(chances) {
  const parts = /** @type {const} */ (["win", "draw", "loss"]).map((verdict) => {
    const share = html("span", { class: verdict, title: `${verdict} ${percent(chances[verdict], 2)}` });
    share.style.flexGrow = String(chances[verdict] * 100);
    return share;
  });
  return html("div", { class: "chances" }, ...parts);
}

/** @param {[number, number] | null} interval @param {number} factor */
const margin = (interval, factor) =>
  interval ? `± ${((factor * (interval[1] - interval[0])) / 2).toFixed(1)}` : "";

/** @param {Chances} chances */
const qualified = ({ qualifications }) =>
  qualifications !== "" && html("p", { class: "qualified" }, sentence(qualifications));

/** @param {Odds} odds */
function draw(odds) {
  const figures = /** @type {const} */ (["win", "draw", "loss"]).map((verdict) =>
    html("div", { class: verdict }, html("b", {}, percent(odds[verdict], 2)), verdict),
  );
  const leads = odds.leads.map((lead, rank) =>
    html(
      "li",
      { class: classes(rank === 0 && "best") },
      tilePicture(lead.tile),
      html("span", {}, lead.tile),
      bar(lead),
      html("output", {}, lead.points === null ? percent(lead.win, 2) : signed(lead.points)),
      html("small", {}, lead.points === null ? margin(lead.win_ci, 100) : margin(lead.points_ci, 1)),
      lead.qualifications !== odds.qualifications && qualified(lead),
    ),
  );
  const measure = odds.points === null ? "The chance of winning" : "The points to expect";
  const ranking = odds.points === null ? " In the ranking, a draw counts as half a win." : "";
  const points =
    odds.points !== null &&
    html("p", {}, html("b", {}, `${signed(odds.points)} points a game `), margin(odds.points_ci, 1));
  const blind = [
    html("h2", {}, `Best blind lead: ${odds.tile}`),
    html(
      "p",
      { class: "aside" },
      `${measure} when you choose the lead without seeing the other hands.${ranking}`,
    ),
    html("ol", { class: "leads", "aria-label": `${measure} with each lead` }, ...leads),
  ];
  fill(
    part("odds-result"),
    html("div", { class: "figures" }, ...figures),
    bar(odds),
    points,
    qualified(odds),
    html("p", { class: "aside" }, `${odds.method} The lead is played in the same way.`),
    html("code", { class: "aside" }, odds.command),
    ...(leads.length ? blind : [html("p", { class: "aside" }, "Working out each lead…")]),
  );
}

/** @param {string[]} tiles */
async function update(tiles) {
  const signal = asking();
  hand = tiles.slice(0, size());
  remember("odds-of-hand", { hand, game: rules.game, play: field("play") });
  const missing = size() - hand.length;
  for (const element of buttons) {
    const held = hand.includes(element.dataset.tile ?? "");
    element.ariaPressed = String(held);
    element.disabled = !held && !missing;
  }
  const say = (/** @type {string} */ text) => fill(part("odds-result"), html("p", { class: "empty" }, text));
  say(
    missing
      ? `Pick ${missing} ${hand.length ? "more " : ""}tile${missing > 1 ? "s" : ""}.`
      : "Working it out…",
  );
  if (missing) return;
  try {
    // The hand's own figure is ready long before those of its leads.
    for (const brief of [true, false])
      draw(await ask("odds", { game: rules.game, hand: hand.join(","), play: field("play"), brief }, signal));
  } catch (problem) {
    if (!signal.aborted) say(sentence(problem));
  }
}

export function startOdds() {
  fill(part("tile-set"), ...buttons);
  form.prepend(rules.element);
  rules.element.classList.add("wide");
  form.addEventListener("change", () => update(hand));
  onClick("odds-clear", () => update([]));
  onClick("odds-deal", () => {
    const lots = TILES.map((tile) => ({ tile, lot: Math.random() })).sort((a, b) => a.lot - b.lot);
    update(lots.map(({ tile }) => tile));
  });
  const kept = recall("odds-of-hand", { hand, game: "dominoes", play: field("play") });
  rules.game = kept.game;
  Object.assign(form.elements.namedItem("play") ?? {}, { value: kept.play });
  hand = kept.hand;
}

/** A hand that was kept through a reload is worked out only once the view is shown. */
export function enterOdds() {
  if (!part("odds-result").hasChildNodes()) update(hand);
}
