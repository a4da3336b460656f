// The dialog that sets up a new table.

import { ask, sentence } from "./api.js";
import { button, fill, find, html, onClick, part } from "./dom.js";
import { openTable } from "./play.js";

/** @import { Options, Setup } from "./types.js" */

const dialog = find("setup", HTMLDialogElement);
const form = find("setup-form", HTMLFormElement);
const seats = [0, 1, 2, 3].map((seat) => {
  const label = html("span");
  const who = html("select", { name: `who-${seat}` });
  const name = html("input", {
    name: `name-${seat}`,
    placeholder: "Name",
    maxlength: 40,
    "aria-label": "Name",
  });
  const shuffle = html("input", {
    type: "number",
    min: 0,
    max: 1e15,
    placeholder: "Seed",
    "aria-label": "Seed for the shuffle",
  });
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

/** Shows only the fields that the choices so far call for. */
function adapt() {
  const laws = field("laws") === "on";
  form.dataset.game = field("game");
  form.dataset.laws = String(laws);
  part("partners-box").hidden = field("players") !== "4";
  seats.forEach((seat, index) => {
    seat.row.hidden = !taken().includes(seat);
    seat.name.hidden = seat.who.value !== "";
    seat.shuffle.hidden = !(laws && isDominoes() && seat.who.value === "");
    fill(seat.label, isDominoes() || laws ? `Player ${index + 1}` : index ? "White" : "Black");
  });
}

/** @returns {Setup} */
function chosen() {
  const laws = field("laws") === "on";
  const players = taken().map(({ who, name, shuffle }) => ({
    ...(who.value ? { agent: who.value } : name.value.trim() ? { name: name.value } : {}),
    ...(shuffle.value && !shuffle.hidden ? { shuffle: Number(shuffle.value) } : {}),
  }));
  if (!isDominoes()) return { game: `draughts:rules=${laws ? "household" : field("rules")}`, players, laws };
  const options = ["players", "hand", "lead", "block", ...(players.length === 4 ? ["partners"] : [])];
  const game = `dominoes:${options.map((name) => `${name}=${field(name)}`).join(",")}`;
  return {
    game,
    players,
    laws,
    consent: field("consent") === "on",
    expose: laws ? Number(field("expose")) : 0,
  };
}

/** @param {Setup | {saved: string}} setup */
function begin(setup) {
  openTable(setup).then(
    () => dialog.close(),
    (problem) => fill(part("setup-problem"), sentence(problem)),
  );
}

/** @param {string} [opponent] Who is to sit in the second seat. */
export async function openSetup(opponent) {
  fill(part("setup-problem"));
  try {
    /** @type {Options} */
    const { opponents, saved } = await ask("options");
    seats.forEach(({ who }, seat) => {
      const before = who.options.length ? who.value : seat ? "strong" : "";
      const agents = opponents.map(({ id, label }) => html("option", { value: id }, label));
      fill(who, html("option", { value: "" }, "A person"), ...agents).value =
        (seat === 1 && opponent) || before;
    });
    const trainedFor = opponents.find(({ id }) => id === opponent)?.game?.split(":")[0];
    for (const radio of form.querySelectorAll("input")) radio.checked ||= radio.value === trainedFor;
    part("saved-box").hidden = !saved.length;
    fill(part("saved"), ...saved.map((name) => button(name, () => begin({ saved: name }))));
  } catch (problem) {
    fill(part("setup-problem"), sentence(problem));
  }
  adapt();
  dialog.showModal();
  dialog.scrollTop = 0;
}

export function startSetup() {
  fill(part("seats"), ...seats.map(({ row }) => row));
  form.addEventListener("change", adapt);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    begin(chosen());
  });
  onClick("new-game", () => openSetup());
  onClick("setup-cancel", () => dialog.close());
}
