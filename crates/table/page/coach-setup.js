// The coach's questions before a game: the rules, who leads, and the scores of the series.

import { fill, find, html, part } from "./dom.js";
import { RuleFields } from "./rules.js";

/** @import { Setup } from "./coach-types.js" */

/** @type {Setup} */
export const USUAL_SETUP = {
  game: "dominoes:players=4,block=all,count=team,score=losers",
  seat: 0,
  hand: "",
  to: 100,
  scores: [],
};

const rules = new RuleFields({ block: "all" });
const leader = find("coach-leader", HTMLSelectElement);
const target = html("input", { type: "number", min: 1, max: 10000, placeholder: "No series" });
const scores = [0, 1, 2, 3].map(() => html("input", { type: "number", min: 0, max: 20000, step: 0.5 }));

const players = () => Number(rules.value("players"));
const sides = () => (rules.hasPartners ? 2 : players());
export const handSize = () => Number(rules.value("hand"));

/** In the order of play. */
function playerNames() {
  const between = players() === 4 ? [rules.hasPartners ? "Your partner" : "The player opposite"] : [];
  const others =
    players() === 2 ? ["Your opponent"] : ["The player after you", ...between, "The player before you"];
  return ["You", ...others];
}

/** Shows the fields that the rules call for. @param {number} leaderAfter How many turns after the player the leader sits. */
function adapt(leaderAfter) {
  fill(leader, ...playerNames().map((name) => html("option", {}, name)));
  leader.selectedIndex = Math.min(leaderAfter, players() - 1);
  const names = rules.hasPartners ? ["Your side", "Their side"] : playerNames();
  names.forEach((name, side) => {
    const label = scores[side]?.parentElement;
    label?.firstChild?.replaceWith(`Score: ${name.toLowerCase()}`);
  });
  scores.forEach((score, side) => {
    score.parentElement?.toggleAttribute("hidden", side >= sides() || !target.value);
  });
  const table = rules.hasPartners ? "Four in partnership" : `${players()} players`;
  const standing = scores.slice(0, sides()).map(({ value }) => Number(value));
  const series = target.value ? `, at ${standing.join("–")} to ${target.value}` : "";
  fill(part("coach-summary"), `${table}${rules.value("draw") === "yes" ? ", drawing" : ""}${series}`);
}

/** @param {Setup} setup */
export function showSetup(setup) {
  rules.game = setup.game;
  target.value = String(setup.to ?? "");
  scores.forEach((score, side) => {
    score.value = String(setup.scores[side] ?? 0);
  });
  adapt((players() - setup.seat) % players());
}

/** @param {string} hand @returns {Setup} */
export function chosenSetup(hand) {
  return {
    game: rules.game,
    seat: (players() - leader.selectedIndex) % players(),
    hand,
    to: Number(target.value) || null,
    scores: scores.slice(0, sides()).map(({ value }) => Number(value)),
  };
}

/** @param {() => void} onChange */
export function startSetupForm(onChange) {
  fill(part("coach-rules"), rules.element);
  const fields = scores.map((score) => html("label", {}, "Score", score));
  fill(
    part("coach-series"),
    html("label", { class: "wide" }, "The score that wins the series", target),
    ...fields,
  );
  rules.element.addEventListener("change", () => {
    // A series to 100 wins is nobody's wish.
    if (rules.value("score") === "win" && target.value === String(USUAL_SETUP.to)) target.value = "";
  });
  part("coach-form").addEventListener("submit", (event) => event.preventDefault());
  part("coach-form").addEventListener("change", () => {
    adapt(leader.selectedIndex);
    onChange();
  });
}
