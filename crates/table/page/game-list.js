// The games of the open file: searching them, and choosing one.

import { latestOnly, sentence } from "./api.js";
import { button, fill, find, html, onClick, part, reveal } from "./dom.js";
import { recall, remember } from "./memory.js";

/** @import { OpenFile } from "./open-file.js" */
/** @import { Analysis, Matches } from "./analysis-types.js" */

/** The games that the server lists at once. */
const PAGE = 200;
const field = find("game-search", HTMLInputElement);
const numberField = find("game-number", HTMLInputElement);
const list = part("game-list");
const searching = latestOnly();
/** @type {{file: OpenFile, number: number, skip: number} | null} */
let shown = null;
/** @type {(number: number, ply: number) => void} */
let choose = () => {};

const counted = (/** @type {number} */ count) => count.toLocaleString("en");
const pageOf = (/** @type {number} */ number) => Math.floor((number - 1) / PAGE) * PAGE;

/** @param {number} skip The matches before the first that is listed. */
async function search(skip) {
  if (!shown) return;
  const [signal, text] = [searching(), field.value];
  shown.skip = skip;
  remember("search", text);
  list.ariaBusy = "true";
  try {
    drawMatches(await shown.file.ask("search", { text, skip }, signal), skip);
  } catch (problem) {
    if (signal.aborted) return;
    drawMatches({ count: 0, games: [] }, 0);
    fill(part("found"), sentence(problem));
  }
  list.ariaBusy = null;
}

/** @param {Matches} matches @param {number} skip */
function drawMatches({ count, games }, skip) {
  const rows = games.map(({ number, ply, title, score, faulty }) => {
    const row = button("", () => choose(number, ply), { "data-number": number, tabindex: -1 });
    const result = html("b", {}, faulty ? "faulty" : score);
    return html("li", {}, fill(row, html("small", {}, String(number)), html("span", {}, title), result));
  });
  fill(list, ...rows).scrollTop = 0;
  const range = count > PAGE ? `${counted(skip + 1)} to ${counted(skip + games.length)} of ` : "";
  fill(part("found"), count ? `${range}${counted(count)} game${count > 1 ? "s" : ""}` : "No game matches.");
  part("game-pages").hidden = count <= PAGE;
  find("earlier-games", HTMLButtonElement).disabled = skip === 0;
  find("later-games", HTMLButtonElement).disabled = skip + PAGE >= count;
  markOpenGame();
}

/** The Tab key stops once in the list: at the open game, or else at the first. */
function markOpenGame() {
  const rows = [...list.querySelectorAll("button")];
  const current = rows.find(({ dataset }) => Number(dataset.number) === shown?.number);
  for (const row of rows) {
    row.ariaCurrent = row === current ? "true" : null;
    row.tabIndex = row === (current ?? rows[0]) ? 0 : -1;
  }
  if (current && !list.contains(document.activeElement)) reveal(list, current);
}

/** Shows that a game has been opened. @param {OpenFile} file @param {Analysis} study */
export function listGames(file, { number, count }) {
  const before = shown?.file === file ? shown.skip : null;
  shown = { file, number, skip: before ?? 0 };
  part("games").hidden = count < 2;
  Object.assign(numberField, { value: number, max: count });
  const skip = field.value ? shown.skip : pageOf(number);
  if (skip === before) markOpenGame();
  else search(skip);
}

/** @param {string} text Words, or a FEN. */
export function searchFor(text) {
  field.value = text;
  search(text ? 0 : pageOf(shown?.number ?? 1));
}

export function forgetSearch() {
  field.value = "";
}

/** @param {typeof choose} openGame @param {(problem: string) => void} complain */
export function startGameList(openGame, complain) {
  choose = openGame;
  field.value = recall("search", "");
  field.addEventListener("input", () => searchFor(field.value));
  field.addEventListener("keydown", (event) => {
    if (!["Enter", "ArrowDown"].includes(event.key) || list.ariaBusy) return;
    event.preventDefault();
    press(list.querySelector("button"));
  });
  list.addEventListener("keydown", (event) => {
    const row = document.activeElement?.parentElement;
    const next = { ArrowUp: row?.previousElementSibling, ArrowDown: row?.nextElementSibling }[event.key];
    if (next) event.preventDefault();
    press(next?.querySelector("button"));
  });
  onClick("earlier-games", () => search(Math.max(0, (shown?.skip ?? 0) - PAGE)));
  onClick("later-games", () => search((shown?.skip ?? 0) + PAGE));
  const chooseTyped = () =>
    numberField.checkValidity()
      ? choose(Number(numberField.value), 0)
      : complain(`the games are numbered 1 to ${numberField.max}`);
  numberField.onchange = chooseTyped;
  numberField.onkeydown = ({ key }) => void (key === "Enter" && chooseTyped());
}

/** @param {HTMLButtonElement | null | undefined} row */
function press(row) {
  row?.focus();
  row?.click();
}
