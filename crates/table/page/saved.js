// The lists of games to resume, in the dialog for a new game.

import { button, fill, html, score } from "./dom.js";

/** @import { SavedGame } from "./types.js" */

const DATE = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });

/** @param {SavedGame} saved @param {boolean} isNamed @param {() => void} resume */
export function savedGameButton({ name, time, standing }, isNamed, resume) {
  const aside = (/** @type {string} */ text) => html("span", { class: "aside" }, text);
  const kind = standing?.game.startsWith("dominoes") ? "Dominoes" : "Draughts";
  const file = aside(`${isNamed ? name : kind} · ${DATE.format(1000 * time)}`);
  if (!standing) return fill(button("", resume), file);
  const { players, number, plies, result } = standing;
  const title = players.map((player) => `${player.name} ${score(player.score)}`).join(" – ");
  const state = result
    ? `is over. ${result}`
    : `is unfinished, after ${plies} ${plies === 1 ? "move" : "moves"}.`;
  return fill(button("", resume), html("b", {}, title), aside(`Game ${number} ${state}`), file);
}
