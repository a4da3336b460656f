// The Play view: the board or the tiles, and the panel beside them.

import { openAnalysis } from "./analyse.js";
import { sentence } from "./api.js";
import {
  classes,
  download,
  fieldProblem,
  fill,
  find,
  html,
  onClick,
  part,
  reveal,
  score,
  seedField,
} from "./dom.js";
import { focusFirst } from "./focus.js";
import { meaningOfValues, opinionTable } from "./opinions.js";
import { DominoesPlay } from "./play-dominoes.js";
import { DraughtsPlay } from "./play-draughts.js";
import { Session } from "./session.js";

/** @import { Action, Snapshot, Start } from "./types.js" */

const session = new Session({ draw, complain, reportLoss });
const draughts = new DraughtsPlay(act);
const dominoes = new DominoesPlay(act);
const narrow = matchMedia("(max-width: 820px)");

/** @param {unknown} problem */
function complain(problem) {
  fill(part("refusal"), problem ? sentence(problem) : null);
  if (problem) showRulings();
}

/** Scrolls no further than is needed to see a ruling, and never from under a piece that is being held. */
function showRulings() {
  if (narrow.matches && !document.querySelector("#stage .square:active, .dragged"))
    part("rulings").scrollIntoView({ block: "nearest" });
}

/** @param {Action} action */
function act(action) {
  part("loss").hidden = true;
  return session.act(action);
}

/** On a phone the panel is below the board, which is where the answer to its buttons shows. @param {Action} action */
async function actFromPanel(action) {
  await act(action);
  if (!narrow.matches || session.shown?.hint) return;
  part("stage").scrollIntoView({ block: "nearest" });
  showRulings();
}

/** @param {boolean} restored */
function reportLoss(restored) {
  const outcome = restored ? "so this page has restored it" : "so this is a new one";
  fill(part("loss-text"), `The server no longer had your game, ${outcome}. Saved games are safe.`);
  part("loss").hidden = false;
  part("loss").scrollIntoView({ block: "nearest" });
}

/** @param {Snapshot} snapshot */
function status({ players, turn, result, series_result }) {
  const player = players[turn ?? -1];
  if (!player) return [series_result, result].filter(Boolean).join(" ");
  if (!player.person) return `${player.name} is thinking…`;
  return player.name === "You" ? "Your move" : `${player.name} to move`;
}

/** @param {Snapshot} snapshot @param {Snapshot | null} before @param {string} id */
async function draw(snapshot, before, id) {
  const { board } = snapshot;
  const element = board.kind === "draughts" ? draughts.element : dominoes.element;
  if (!element.isConnected) fill(part("stage"), element);
  if (board.kind === "draughts") await draughts.show(snapshot, board, before);
  else dominoes.show(snapshot, board);

  part("play").dataset.game = board.kind;
  part("play").dataset.version = `${id}/${snapshot.version}`;
  const [headline = "", ...cause] = status(snapshot).split(
    /(?<= (?:won|drew|won the series to \d+, with [\d.]+)\.)(?= )/,
  );
  fill(part("status"), headline, cause.length > 0 && html("small", {}, ...cause));
  const name =
    board.kind === "dominoes"
      ? "Dominoes"
      : snapshot.game.includes("household")
        ? "Household draughts"
        : "Draughts";
  fill(
    part("occasion"),
    `${name} · game ${snapshot.number}${snapshot.target ? ` · first to ${snapshot.target}` : ""} · ${snapshot.laws ? "under the laws" : "friendly"}`,
  );
  drawLists(snapshot);
  drawButtons(snapshot);
  drawWhy(snapshot);
  fill(part("saved-as"));
  if (before && snapshot.notices.length > before.notices.length) showRulings();
  if (snapshot.turn === null && before?.turn !== null) {
    drawSeeds(snapshot);
    if (part("stage").contains(document.activeElement)) focusFirst();
  }
}

/** @param {Snapshot} snapshot */
function drawWhy({ hint, reason, no_reason, moves, payoff_scale }) {
  const [why, evaluation] = [find("why", HTMLDetailsElement), hint ?? reason];
  why.hidden = !evaluation && !no_reason;
  why.open ||= hint !== null;
  const title = hint ? `Hint: ${hint.best}` : `Why ${moves.at(-1)?.text}?`;
  fill(part("why-title"), title);
  fill(
    part("why-body"),
    evaluation && opinionTable(evaluation),
    html(
      "p",
      { class: "aside" },
      evaluation ? `${meaningOfValues(payoff_scale)} Visits count the search's work on a move.` : no_reason,
    ),
  );
}

/** Law 5: each person may add a seed to the next shuffle. @param {Snapshot} snapshot */
function drawSeeds({ board, laws, players }) {
  const fields = players.flatMap(({ name, person }, player) => {
    const field = seedField(name === "You" ? "Your seed" : `The seed of ${name}`);
    field.dataset.player = String(player);
    return person && laws && board.kind === "dominoes" ? html("label", {}, field, ` ${name}`) : [];
  });
  fill(part("seeds"), ...fields);
}

/** @param {Snapshot} snapshot */
function drawLists({ players, turn, notices, past_notices, moves }) {
  const rows = players.map(({ name, role, side, score: points }, index) =>
    html(
      "li",
      { class: classes(index === turn && "turn") },
      html("i", { class: `chip side-${side}` }),
      html("b", { title: name }, name),
      html("span", {}, role),
      html("output", { "aria-label": "Score" }, score(points)),
    ),
  );
  fill(part("players"), ...rows);
  const said = notices.map(({ law, text }) => html("li", {}, law && html("b", {}, `${law}. `), text));
  reveal(fill(part("notices"), ...said.slice(past_notices)), said.at(-1) ?? null);
  fill(part("past-notices"), ...said.slice(0, past_notices));
  part("past").hidden = !past_notices;
  const played = moves.map(({ player, text }) =>
    html(
      "li",
      { title: players[player]?.name },
      html("i", { class: `chip side-${players[player]?.side}` }),
      text,
    ),
  );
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
  enable("resign", !over && snapshot.viewer !== null);
  enable("download", snapshot.can_download);
  enable("review", snapshot.can_download && (over || !snapshot.laws));
  fill(part("hint"), snapshot.warned ? "Ask, and lose" : "Hint");
  part("between").hidden = !over || snapshot.series_result !== null;

  const begun = snapshot.moves.some(({ player }) => snapshot.players[player]?.person);
  part("consent-box").hidden = !isDominoes || !snapshot.laws || over || (begun && !snapshot.consent);
  find("consent", HTMLInputElement).checked = snapshot.consent;
}

/** Starts or resumes a game. Returns false if the user would rather keep the present one. @param {Start} start */
export async function openTable(start) {
  const present = (session.shown?.number ?? 1) > 1 ? "series" : "game";
  if (session.isUnsaved() && !confirm(`Your present ${present} is not saved. Leave it, and lose it?`))
    return false;
  await session.open(start);
  part("loss").hidden = true;
  location.hash = "play";
  return true;
}

/** @param {File} file */
function downloadGame(file) {
  download(file);
  session.markSaved();
}

async function askForHint() {
  part("hint").ariaBusy = "true";
  await actFromPanel({ do: "hint" });
  part("hint").ariaBusy = null;
}

function next() {
  const problem = fieldProblem(part("seeds"));
  if (problem) return complain(problem);
  for (const { value, dataset } of part("seeds").querySelectorAll("input")) {
    if (value) act({ do: "shuffle", seed: Number(value), player: Number(dataset.player) });
  }
  actFromPanel({ do: "next" });
}

function playTyped() {
  const typed = find("typed", HTMLInputElement);
  const example = session.shown?.board.kind === "dominoes" ? "6-4 or pass" : "11-15";
  if (typed.value.trim()) actFromPanel({ do: "move", move: typed.value });
  else complain(`type a move first, such as ${example}`);
  typed.value = "";
}

/** A ruling must be seen together with the board. */
const placeRulings = () => part(narrow.matches ? "stage" : "consent-box").after(part("rulings"));

/** Wires the controls, and goes back to this tab's game or starts a first one. */
export function startPlay() {
  onClick("undo", () => actFromPanel({ do: "undo" }));
  onClick("hint", askForHint);
  onClick("resign", () => confirm("Give up this game?") && act({ do: "resign" }));
  onClick("next", next);
  onClick("consent", () => act({ do: "consent", given: find("consent", HTMLInputElement).checked }));
  onClick("turn-round", () => draughts.turnRound());
  onClick("save", () =>
    session.save((name) => fill(part("saved-as"), `Saved as ${name}. Resume it under New game.`)),
  );
  onClick("download", () => session.withRecord(downloadGame));
  onClick("review", () => session.withRecord(openAnalysis));
  part("typing").addEventListener("submit", (event) => {
    event.preventDefault();
    playTyped();
  });
  part("play").addEventListener("keydown", ({ key }) => {
    if (key === "Escape") (session.shown?.board.kind === "draughts" ? draughts : dominoes).cancel();
  });
  narrow.addEventListener("change", placeRulings);
  placeRulings();
  session.start();
}
