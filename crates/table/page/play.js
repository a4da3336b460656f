// The Play view: the board or the tiles, and what its buttons do.

import { openAnalysis } from "./analyse.js";
import { sentence } from "./api.js";
import { download, fieldProblem, fill, find, onClick, part } from "./dom.js";
import { focusFirst } from "./focus.js";
import { DominoesPlay } from "./play-dominoes.js";
import { DraughtsPlay } from "./play-draughts.js";
import { drawPanel, drawSeeds } from "./play-panel.js";
import { holdsBack } from "./presses.js";
import { askFirst, dropQuestion } from "./question.js";
import { Session } from "./session.js";

/** @import { Action, Reply, Snapshot, Start } from "./types.js" */

const session = new Session({ draw, complain });
const act = (/** @type {Action} */ action) => session.act(action);
const draughts = new DraughtsPlay(act);
const dominoes = new DominoesPlay(act);
/** A phone, held either way. */
const small = matchMedia("(max-width: 820px), (max-height: 500px)");

/** @param {unknown} problem */
function complain(problem) {
  fill(part("refusal"), problem ? sentence(problem) : null);
}

/** @param {Reply} reply @param {Snapshot | null} before */
async function draw({ id, scene, unkept }, before) {
  const { board } = scene;
  // The page scrolls by itself only for a new game, so the board stays still within one.
  if (scene.number !== before?.number && !part("play").hidden) scrollTo(0, 0);
  const element = board.kind === "draughts" ? draughts.element : dominoes.element;
  if (!element.isConnected) fill(part("stage"), element);
  if (board.kind === "draughts") await draughts.show(scene, board, before);
  else dominoes.show(scene, board);

  part("play").dataset.game = board.kind;
  part("play").dataset.version = `${id}/${scene.version}`;
  drawPanel(scene);
  fill(part("unkept"), unkept && `This game will be lost if the server stops. ${sentence(unkept)}`);
  if (scene.version !== before?.version) fill(part("saved-as"));
  if (scene.turn === null && before?.turn !== null) {
    drawSeeds(scene);
    dropQuestion();
    if (part("stage").contains(document.activeElement)) focusFirst();
  }
}

/** Starts or resumes a game. The server keeps the one that is left. @param {Start} start */
export async function openTable(start) {
  await session.open(start);
  location.hash = "play";
}

export const presentTable = () => session.id;

function askForHint() {
  const hint = () => act({ do: "hint" });
  if (!session.shown?.warned) return hint();
  const cost = `Without consent, asking again loses the game. ${session.shown.cost}`;
  askFirst({ title: "Ask for advice, and lose?", cost, yes: "Ask, and lose" }, hint);
}

/** A move that is taken back is gone, so a doubled press takes back only one. */
function undo() {
  if (holdsBack("undo")) fill(part("undo"), "Press again");
  else act({ do: "undo" });
}

function resign() {
  const cost = session.shown?.cost ?? "";
  askFirst({ title: "Give up this game?", cost, yes: "Give up" }, () => act({ do: "resign" }));
}

function next() {
  const problem = fieldProblem(part("seeds"));
  if (problem) return complain(problem);
  for (const { value, dataset } of part("seeds").querySelectorAll("input")) {
    if (value) act({ do: "shuffle", seed: Number(value), player: Number(dataset.player) });
  }
  act({ do: "next" });
}

function playTyped() {
  const typed = find("typed", HTMLInputElement);
  const example = session.shown?.board.kind === "dominoes" ? "6-4 or pass" : "11-15";
  if (typed.value.trim()) act({ do: "move", move: typed.value });
  else complain(`type a move first, such as ${example}`);
  typed.value = "";
}

/** A ruling must be seen together with the board. */
const placeRulings = () => part(small.matches ? "stage" : "consent-box").after(part("rulings"));

/** Wires the controls, and goes back to the last game or starts a first one. */
export function startPlay() {
  onClick("undo", undo);
  onClick("hint", askForHint);
  onClick("resign", resign);
  onClick("next", next);
  onClick("consent", () => act({ do: "consent", given: find("consent", HTMLInputElement).checked }));
  onClick("turn-round", () => draughts.turnRound());
  onClick("save", () =>
    session.save((name) => fill(part("saved-as"), `Saved as ${name}. Resume it under New game.`)),
  );
  onClick("download", () => session.withRecord(download));
  onClick("review", () => session.withRecord(openAnalysis));
  part("typing").addEventListener("submit", (event) => {
    event.preventDefault();
    playTyped();
  });
  part("play").addEventListener("keydown", ({ key }) => {
    if (key === "Escape") (session.shown?.board.kind === "draughts" ? draughts : dominoes).cancel();
  });
  addEventListener("focus", () => session.catchUp());
  small.addEventListener("change", placeRulings);
  placeRulings();
  session.start().catch(complain);
}
