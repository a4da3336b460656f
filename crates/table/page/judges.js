// The choice of the agent that judges under Analyse.

import { ask } from "./api.js";
import { fill, find, html } from "./dom.js";
import { recall, remember } from "./memory.js";

const select = find("judge", HTMLSelectElement);
/** @type {import("./types.js").Options["opponents"]} */
let opponents = [];

/** An opponent's id, or null for the agent of `parlour annotate`. */
export const chosenJudge = () => select.value || null;

/** Runs come and go. */
export async function refreshJudges() {
  ({ opponents } = await ask("options"));
}

/** Offers the agents that search enough to judge, and of the runs those that know the game. @param {string} [game] */
export function listJudges(game) {
  const kind = game?.split(":")[0];
  const able = opponents.filter(
    ({ id, game }) =>
      !["beginner", "easy", "medium", "equilibrium"].includes(id) &&
      (!game || !kind || game.startsWith(kind)),
  );
  const [before, offered] = [recall("judge", ""), [{ id: "", label: "Standard" }, ...able]];
  fill(select, ...offered.map(({ id, label }) => html("option", { value: id }, label)));
  select.value = offered.some(({ id }) => id === before) ? before : "";
}

/** @param {() => void} onChange */
export function startJudges(onChange) {
  select.addEventListener("change", () => {
    remember("judge", select.value);
    onChange();
  });
}
