// The dialog that sets up a new table.

import { ask, sentence } from "./api.js";
import { fieldProblem, fill, find, html, onClick, part, seedField } from "./dom.js";
import { focusFirst } from "./focus.js";
import { openTable, presentTable } from "./play.js";
import { RuleFields } from "./rules.js";
import { savedGameButton } from "./saved.js";

/** @import { Options, SavedGame, Setup, Start } from "./types.js" */

const dialog = find("setup", HTMLDialogElement);
const form = find("setup-form", HTMLFormElement);
const rules = new RuleFields();
const seats = [0, 1, 2, 3].map((seat) => {
  const label = html("span");
  const who = html("select", { name: `who-${seat}` });
  const name = html("input", {
    type: "text",
    name: `name-${seat}`,
    placeholder: "Name",
    maxlength: 40,
    "aria-label": "Name",
  });
  const shuffle = seedField("The seed for the shuffle");
  return {
    label,
    who,
    name,
    shuffle,
    row: html("div", { class: "seat" }, html("label", {}, label, who), name, shuffle),
  };
});

/** @param {string} name */
const field = (name) => String(new FormData(form).get(name) ?? "");
const isDominoes = () => field("game") === "dominoes";
const taken = () => seats.slice(0, isDominoes() ? Number(field("players")) : 2);

/** Under the laws, colours and partners go by lot. @param {number} index @param {boolean} laws */
function seatLabel(index, laws) {
  if (!isDominoes() && !laws) return index ? "White" : "Black";
  const hasPartner = !laws && isDominoes() && rules.hasPartners;
  return `Player ${index + 1}${hasPartner ? `, partner of ${((index + 2) % 4) + 1}` : ""}`;
}

/** Shows only the fields that the choices so far call for. */
function adapt() {
  const laws = field("laws") === "on";
  form.dataset.game = field("game");
  form.dataset.laws = String(laws);
  const forPoints = isDominoes() && field("score") !== "win";
  form.querySelector("[name=target]")?.setAttribute("placeholder", forPoints ? "100" : "None");
  seats.forEach((seat, index) => {
    for (const option of seat.who.options) {
      option.hidden = option.disabled = ![undefined, field("game")].includes(option.dataset.game);
      if (option.selected && option.hidden) seat.who.value = "strong";
    }
    seat.row.hidden = !taken().includes(seat);
    seat.name.hidden = seat.who.value !== "";
    seat.shuffle.hidden = !(laws && isDominoes() && seat.who.value === "");
    fill(seat.label, seatLabel(index, laws));
  });
}

/** @returns {Setup} */
function chosen() {
  const laws = field("laws") === "on";
  const players = taken().map(({ who, name, shuffle }) => ({
    ...(who.value ? { agent: who.value } : name.value.trim() ? { name: name.value } : {}),
    ...(shuffle.value && !shuffle.hidden ? { shuffle: Number(shuffle.value) } : {}),
  }));
  const series = { players, laws, target: Number(field("target")) || undefined };
  if (!isDominoes()) return { game: `draughts:rules=${laws ? "household" : field("rules")}`, ...series };
  return {
    game: rules.game,
    ...series,
    consent: laws && field("consent") === "on",
    expose: laws ? Number(field("expose")) : 0,
  };
}

/** @param {unknown} problem */
function complain(problem) {
  fill(part("setup-problem"), sentence(problem)).scrollIntoView({ block: "center" });
}

let beginning = false;

/** @param {Start} start */
async function begin(start) {
  if (beginning) return;
  beginning = true;
  try {
    await openTable(start);
    dialog.close();
    focusFirst();
  } catch (problem) {
    complain(problem);
  }
  beginning = false;
}

/** @param {SavedGame[]} kept @param {SavedGame[]} saved */
function listGames(kept, saved) {
  const others = kept.filter(({ name }) => name !== presentTable());
  const recent = others.map((game) => savedGameButton(game, false, () => begin({ kept: game.name })));
  fill(part("kept"), recent.length > 0 && html("h3", {}, "Played lately"), ...recent);
  const files = saved.map((game) => savedGameButton(game, true, () => begin({ saved: game.name })));
  const none = html("p", { class: "aside" }, "No game is saved yet.");
  fill(part("saved"), html("h3", {}, "Saved"), ...files, !files.length && none);
}

/** @param {string} [opponent] Who is to sit in the second seat. */
export async function openSetup(opponent) {
  fill(part("setup-problem"));
  try {
    /** @type {[Options, SavedGame[], SavedGame[]]} */
    const [{ opponents }, kept, saved] = await Promise.all([ask("options"), ask("tables"), ask("saved")]);
    seats.forEach(({ who }, seat) => {
      const before = who.options.length ? who.value : seat ? "strong" : "";
      const agents = opponents.map(({ id, label, game }) =>
        html("option", { value: id, "data-game": game?.split(":")[0] }, label),
      );
      fill(who, html("option", { value: "" }, "A person"), ...agents).value =
        (seat === 1 && opponent) || before;
    });
    const trainedFor = opponents.find(({ id }) => id === opponent)?.game?.split(":")[0];
    for (const radio of form.querySelectorAll("input")) radio.checked ||= radio.value === trainedFor;
    listGames(kept, saved);
  } catch (problem) {
    complain(problem);
  }
  adapt();
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
}

export function startSetup() {
  fill(part("seats"), ...seats.map(({ row }) => row));
  fill(part("setup-rules"), rules.element);
  form.addEventListener("change", adapt);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const problem = fieldProblem(form);
    if (problem) complain(problem);
    else begin(chosen());
  });
  onClick("new-game", () => openSetup());
  part("saved-box").addEventListener("toggle", () => part("saved-box").scrollIntoView());
  onClick("setup-cancel", () => dialog.close());
}
