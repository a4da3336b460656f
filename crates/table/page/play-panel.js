// The panel beside the table: whose turn it is, the score, the rulings, an agent's reasons and the moves.

import { classes, fill, find, html, part, reveal, score, seedField } from "./dom.js";
import { meaningOfValues, opinionTable } from "./opinions.js";
import { endName } from "./tiles.js";

/** @import { PlayerInfo, Snapshot } from "./types.js" */

/** The space after the sentence that says who won. */
const AFTER_HEADLINE = /(?<= (?:won|drew|won the series to \d+, with [\d.]+)\.)(?= )/;

/** @param {Snapshot} snapshot */
export function drawPanel(snapshot) {
  const [headline = "", ...cause] = status(snapshot).split(AFTER_HEADLINE);
  fill(part("status"), headline, cause.length > 0 && html("small", {}, ...cause));
  fill(part("occasion"), occasion(snapshot));
  fill(part("players"), ...snapshot.players.map((player, at) => playerRow(player, at === snapshot.turn)));
  drawRulings(snapshot);
  drawMoves(snapshot);
  drawButtons(snapshot);
  drawWhy(snapshot);
}

/** Law 5: each person may add a seed to the next shuffle. @param {Snapshot} snapshot */
export function drawSeeds({ board, laws, players }) {
  const fields = players.flatMap(({ name, person }, player) => {
    const field = seedField(name === "You" ? "Your seed" : `The seed of ${name}`);
    field.dataset.player = String(player);
    return person && laws && board.kind === "dominoes" ? html("label", {}, field, ` ${name}`) : [];
  });
  fill(part("seeds"), ...fields);
}

/** @param {Snapshot} snapshot */
function status({ players, turn, result, series_result }) {
  const player = players[turn ?? -1];
  if (!player) return [series_result, result].filter(Boolean).join(" ");
  if (!player.person) return `${player.name} is thinking…`;
  return player.name === "You" ? "Your move" : `${player.name} to move`;
}

/** @param {Snapshot} snapshot */
function occasion({ board, game, number, target, laws }) {
  const draughts = game.includes("household") ? "Household draughts" : "Draughts";
  const name = board.kind === "dominoes" ? "Dominoes" : draughts;
  const parts = [
    name,
    `game ${number}`,
    target && `first to ${target}`,
    laws ? "under the laws" : "friendly",
  ];
  return parts.filter(Boolean).join(" · ");
}

/** @param {PlayerInfo} player @param {boolean} isToMove */
function playerRow({ name, role, side, note, score: total, gain }, isToMove) {
  return html(
    "li",
    { class: classes(isToMove && "turn") },
    html("i", { class: `chip side-${side}` }),
    html("b", { title: name }, name),
    html("span", {}, role),
    gain > 0 && html("small", { class: "sum" }, `${score(total - gain)} + ${score(gain)} =`),
    html("output", { "aria-label": "Score" }, score(total)),
    note !== "" && html("small", { class: "note" }, note),
  );
}

/** @param {Snapshot} snapshot */
function drawRulings({ notices, past_notices }) {
  const said = notices.map(({ law, text }) => html("li", {}, law && html("b", {}, `${law}. `), text));
  reveal(fill(part("notices"), ...said.slice(past_notices)), said.at(-1) ?? null);
  fill(part("past-notices"), ...said.slice(0, past_notices));
  part("past").hidden = !past_notices;
}

/** @param {Snapshot} snapshot */
function drawMoves({ players, moves }) {
  const played = moves.map(({ player, text }) => {
    const chip = html("i", { class: `chip side-${players[player]?.side}` });
    return html("li", { title: players[player]?.name }, chip, text);
  });
  reveal(fill(part("moves"), ...played), played.at(-1) ?? null);
}

/** @param {Snapshot} snapshot */
function drawButtons(snapshot) {
  const over = snapshot.turn === null;
  const isDominoes = snapshot.board.kind === "dominoes";
  const enable = (/** @type {string} */ name, /** @type {boolean} */ on) => {
    find(name, HTMLButtonElement).disabled = !on;
  };
  enable("undo", snapshot.can_undo);
  enable("hint", !over && snapshot.turn === snapshot.viewer && (isDominoes || !snapshot.laws));
  enable("resign", snapshot.cost !== null);
  enable("download", snapshot.can_download);
  enable("review", snapshot.can_download && (over || !snapshot.laws));
  fill(part("undo"), "Undo");
  part("hint").ariaBusy = snapshot.hint_due ? "true" : null;
  part("between").hidden = !over || snapshot.series_result !== null;

  const begun = snapshot.moves.some(({ player }) => snapshot.players[player]?.person);
  part("consent-box").hidden = !isDominoes || !snapshot.laws || over || (begun && !snapshot.consent);
  find("consent", HTMLInputElement).checked = snapshot.consent;
}

/** @param {Snapshot} snapshot */
function drawWhy({ board, hint, reason, no_reason, moves, payoff_scale }) {
  const why = find("why", HTMLDetailsElement);
  const evaluation = hint ?? reason;
  why.hidden = !evaluation && !no_reason;
  why.open ||= hint !== null;
  fill(part("why-title"), hint ? `Hint: ${endName(board, hint.best)}` : `Why ${moves.at(-1)?.text}?`);
  const aside = (/** @type {string | null} */ text) => html("p", { class: "aside" }, text);
  if (!evaluation) return fill(part("why-body"), aside(no_reason));
  const meaning = `${meaningOfValues(payoff_scale)} Visits count the search's work on a move.`;
  const remarks = evaluation.remarks.map((remark) => html("p", { class: "remark" }, remark));
  fill(part("why-body"), opinionTable(evaluation), ...remarks, aside(meaning));
}
