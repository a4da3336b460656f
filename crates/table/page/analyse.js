// The Analyse view: steps through a game and the lines that branch from it, while a judge marks its mistakes.

import { AnalysisBoard } from "./analyse-board.js";
import { choiceTable, drawGraph, moveName, seatNames, summary, verdict } from "./analyse-panel.js";
import { ask, latestOnly, Refusal, sentence } from "./api.js";
import { openCoached } from "./coach.js";
import { button, download, fill, find, html, onClick, part, pause } from "./dom.js";
import { focusFirst } from "./focus.js";
import { forgetSearch, listGames, searchFor, startGameList } from "./game-list.js";
import { chosenJudge, listJudges, refreshJudges, startJudges } from "./judges.js";
import { MoveList, ORIGINS } from "./move-list.js";
import { alternative, branchPoint, movesTo } from "./move-tree.js";
import { OpenFile } from "./open-file.js";
import { OpenGame } from "./open-game.js";
import { meaningOfValues } from "./opinions.js";
import { Review } from "./review.js";

/** @import { Choice } from "./analysis-types.js" */
/** @import { MoveTree, Position } from "./move-tree.js" */
/** @import { Setup } from "./types.js" */
/** @typedef {{id: string, number: number, moves: string[]}} Place A file, one of its games, and a position. */

/** Nothing is searched for a game or a position that is only passed through. */
const LINGER_MS = 120;
/** The opponent after Play on, when the judge is the standard one. */
const OPPONENT = "expert";
/** The status with which a game is refused if only one of its hands is known. */
const ONE_HAND = 409;
/** Each tab returns to its own place, and a new tab to the latest of all. */
const PLACE = "parlour-analysis";
const board = new AnalysisBoard((move) => game && follow(game.position, [move]));
const list = new MoveList(go);
const reading = latestOnly();
const reviewing = latestOnly();
const weighing = latestOnly();

/** @type {OpenGame | null} */
let game = null;
/** The judge's opinion of the position on the board, for when the review has none. @type {Choice[] | null} */
let weighed = null;
/** What is on the screen. A control that was built anew between a press and its release would lose the click. */
const drawn = {
  tree: /** @type {MoveTree | null} */ (null),
  place: "",
  choices: /** @type {Choice[] | null} */ (null),
  verdict: "",
};
let hasOpened = false;

/** Returns a function that shows a problem. @param {string} id Where it is shown. */
const complainIn = (id) => (/** @type {unknown} */ problem) => {
  if (problem instanceof DOMException && problem.name === "AbortError") return;
  fill(part(id), sentence(problem));
  fill(part("reading"));
};
const complain = complainIn("study-problem");
const refuse = complainIn("study-refusal");

/** Opens a PDN file, a record or a FEN. @param {Blob} contents */
export async function openAnalysis(contents) {
  hasOpened = true;
  location.hash = "analyse";
  reviewing();
  fill(part("reading"), "Reading…");
  try {
    const file = await OpenFile.read(contents, reading());
    forgetSearch();
    await openGame(file, 1, (tree) => tree.inGame(0));
  } catch (problem) {
    if (problem instanceof Refusal && problem.status === ONE_HAND) {
      fill(part("reading"));
      return openCoached(contents);
    }
    complain(problem);
    resumeReview();
  }
}

/** @param {OpenFile} file @param {number} number @param {(tree: MoveTree) => Position} choose */
async function openGame(file, number, choose) {
  game = new OpenGame(file, await file.ask(String(number), undefined, reading()));
  const { title, score, count, problem, faulty } = game.study;
  fill(part("reading"));
  fill(part("study-problem"));
  fill(part("study-fault"), problem && sentence(problem), faulty && " The game is shown up to there.");
  fill(part("study-title"), title, score && html("b", {}, ` ${score}`));
  part("study").hidden = false;
  part("study-empty").hidden = true;
  part("find-position").hidden = part("export-all").hidden = count < 2;
  fill(part("export"), count < 2 ? "Export" : "Export this game");
  listGames(file, game.study);
  game.go(choose(game.tree));
  rejudge();
  // On a phone the board and the advice need the whole screen.
  if (getComputedStyle(part("study-board")).position === "sticky") part("study-game").scrollIntoView();
  // In the list of games, the up and down keys choose the next one.
  if (!document.activeElement?.closest("#game-list, #game-search")) focusFirst(["#forward"]);
}

/** The chosen judge's review of a game. @param {OpenGame} open */
function reviewOf({ file, study }) {
  const known = file.reviews.get(study.number);
  const review = known?.agent === chosenJudge() ? known : new Review(file, study.number, chosenJudge());
  file.reviews.set(study.number, review);
  return review;
}

function rejudge() {
  if (!game) return;
  listJudges(game.study.game);
  drawn.place = "";
  draw();
  resumeReview();
}

async function resumeReview() {
  const [open, signal] = [game, reviewing()];
  await pause(LINGER_MS);
  if (!open || signal.aborted || part("analyse").hidden) return;
  const review = reviewOf(open);
  if (review.isFinished) return;
  await review.resume(signal, () => review.isFinished || drawJudgement());
  if (review.isFinished) await change(open.refresh());
}

/** @param {Position | null | undefined} position */
function go(position) {
  if (!game || !position) return;
  game.go(position);
  draw();
}

/** Makes the first move of a line, and keeps the rest to step through. @param {Position} from @param {string[]} line */
async function follow(from, line) {
  if (!game) return;
  await change(game.follow(movesTo(from), line));
}

/** @param {Promise<unknown>} changing */
async function change(changing) {
  await changing.catch((problem) => {
    refuse(problem);
    drawBoard();
  });
  draw();
}

/** The review's opinion of the position on the board. @param {OpenGame} open */
function reviewed(open) {
  const choices = open.position.origin === "game" ? reviewOf(open).at(open.position.ply)?.choices : undefined;
  return choices?.length ? choices : null;
}

async function weigh() {
  const signal = weighing();
  await pause(LINGER_MS);
  if (!game || game.position.seat === null || reviewed(game) || part("analyse").hidden) return;
  ({ moves: weighed } = await ask("weigh", { ...game.query(), agent: chosenJudge() }, signal));
  drawJudgement();
}

function drawBoard() {
  if (game) board.draw(game.position, game.study);
}

function draw() {
  if (!game) return;
  const { file, study, tree, position } = game;
  if (tree !== drawn.tree) list.draw(tree, study.sides);
  drawn.tree = tree;
  list.point(position);
  const place = JSON.stringify({ id: file.id, number: study.number, moves: movesTo(position) });
  // When only the tree has changed, a piece that is held stays in the hand.
  if (place !== drawn.place) {
    for (const storage of [sessionStorage, localStorage]) storage.setItem(PLACE, place);
    drawn.place = place;
    drawn.verdict = "";
    weighed = null;
    fill(part("study-refusal"));
    drawBoard();
    weigh().catch(refuse);
  }
  drawPosition(game);
  drawJudgement();
}

/** @param {OpenGame} open */
function drawPosition({ study, tree, position, removed }) {
  const { seat, origin, children } = position;
  fill(part("study-warnings"), ...study.warnings.map((warning) => html("li", {}, sentence(warning))));
  fill(part("study-status"), seat === null ? "The game is over" : `${seatNames(study)[seat]} to move`);
  fill(part("study-result"), position.result);
  fill(part("ply"), `${position.ply} / ${origin === "game" ? tree.plies : tree.endFrom(position).ply}`);
  fill(part("comment"), [...position.preface, ...position.comments].join(" "));
  find("play-on", HTMLButtonElement).disabled = seat === null;
  part("to-game").hidden = origin === "game";
  part("remove-line").hidden = origin !== "tried" && !removed.length;
  fill(part("remove-line"), removed.length ? "Put the line back" : "Remove this line");
  const ways = children.map((child) => {
    const way = button(moveName(position, child.move), () => go(child), { class: `from-${child.origin}` });
    way.append(html("small", {}, ` ${ORIGINS[child.origin]}`));
    return way;
  });
  fill(part("ways"), ...ways).hidden = ways.length < 2;
}

function drawJudgement() {
  if (!game) return;
  const { study, tree, position } = game;
  const review = reviewOf(game);
  list.mark(review);
  drawGraph(study, review, branchPoint(position).ply, (ply) => go(game?.tree.inGame(ply)));
  fill(
    part("study-qualified"),
    review.qualifications && `A caution about these values: ${review.qualifications}.`,
  );
  fill(part("study-values"), meaningOfValues(study.payoff_scale));

  /** @param {Position | null} from @param {"is" | "was"} verb */
  const say = (from, verb) =>
    from && position.origin === "game" && verdict(study, review, from, verb, (line) => follow(from, line));
  const verdicts = html("div", {}, say(position.parent, "was"), say(position, "is"));
  if (verdicts.textContent !== drawn.verdict || !drawn.verdict) fill(part("verdict"), ...verdicts.children);
  drawn.verdict = part("verdict").textContent ?? "";

  const choices = reviewed(game) ?? weighed;
  if (choices !== drawn.choices)
    fill(part("study-opinions"), choices && choiceTable(position, choices, (line) => follow(position, line)));
  drawn.choices = choices;

  const isBusy = !review.isFinished && !review.failure;
  const progress = review.failure ? sentence(review.failure) : tree.plies > 0 && summary(study, review);
  fill(part("review-progress"), progress).ariaBusy = String(isBusy);
  for (const id of ["export", "export-all"]) find(id, HTMLButtonElement).disabled = isBusy;
}

export async function enterAnalyse() {
  await refreshJudges();
  listJudges(game?.study.game);
  if (part("analyse").hidden) return;
  if (hasOpened) return rejudge();
  hasOpened = true;
  /** @type {Place | null} */
  const place = JSON.parse(sessionStorage.getItem(PLACE) ?? localStorage.getItem(PLACE) ?? "null");
  if (!place) return;
  await openGame(new OpenFile(place.id, null), place.number, (tree) => tree.find(place.moves)).catch(
    (problem) => {
      // A new tab may be on a server for another folder, which never had the file.
      const isForeign = problem instanceof Refusal && !sessionStorage.getItem(PLACE);
      if (!isForeign) complain(problem);
    },
  );
}

export function leaveAnalyse() {
  reviewing();
  weighing();
}

function startOpening() {
  const chooser = find("study-file", HTMLInputElement);
  chooser.addEventListener("change", () => {
    if (chooser.files?.[0]) openAnalysis(chooser.files[0]);
    chooser.value = "";
  });
  const form = find("study-form", HTMLFormElement);
  const text = find("study-text", HTMLTextAreaElement);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (text.value.trim()) openAnalysis(new Blob([text.value]));
    else complain("paste a FEN or a game first");
  });
  text.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });
  part("analyse").addEventListener("dragover", (event) => event.preventDefault());
  part("analyse").addEventListener("drop", (event) => {
    event.preventDefault();
    if (event.dataTransfer?.files[0]) openAnalysis(event.dataTransfer.files[0]);
  });
  startGameList((number, ply) => {
    if (game) openGame(game.file, number, (tree) => tree.inGame(ply)).catch(complain);
  }, complain);
}

function startStepping() {
  /** @type {{key: string, id?: string, to: (open: OpenGame) => Position | null | undefined}[]} */
  const steps = [
    { key: "Home", id: "to-start", to: ({ tree }) => tree.inGame(0) },
    { key: "ArrowLeft", id: "back", to: ({ position }) => position.parent },
    { key: "ArrowRight", id: "forward", to: ({ position }) => position.children[0] },
    { key: "End", id: "to-end", to: ({ tree, position }) => tree.endFrom(position) },
    { key: "Escape", id: "to-game", to: ({ position }) => branchPoint(position) },
    { key: "ArrowUp", to: ({ position }) => alternative(position, -1) },
    { key: "ArrowDown", to: ({ position }) => alternative(position, 1) },
  ];
  for (const { id, to } of steps) if (id) onClick(id, () => game && go(to(game)));
  addEventListener("keydown", (event) => {
    const step = steps.find(({ key }) => key === event.key);
    const owners = step?.id ? "input, textarea, select" : "input, textarea, select, #game-list *";
    const isTaken =
      event.defaultPrevented || (event.target instanceof Element && event.target.matches(owners));
    if (!game || !step || isTaken || event.altKey || part("analyse").hidden) return;
    if (event.key === "Escape" && board.putDown()) return;
    const target = step.to(game);
    // Where there is no other line, the up and down keys scroll.
    if (step.id || target) event.preventDefault();
    go(target);
  });
}

/** @param {(setup: Setup) => Promise<unknown>} openTable */
export function startAnalyse(openTable) {
  startOpening();
  startStepping();
  startJudges(rejudge);
  addEventListener("resize", () => {
    if (part("analyse").hidden) return;
    drawBoard();
    drawJudgement();
  });
  onClick("study-turn-round", () => board.turnRound());
  onClick("find-position", () => {
    if (game?.position.board.kind === "draughts") searchFor(game.position.board.fen);
    part("games").scrollIntoView({ block: "nearest" });
  });
  onClick("remove-line", () => game && change(game.removed.length ? game.putBack() : game.remove()));
  onClick("export", () => game?.export(false).then(download, refuse));
  onClick("export-all", () => game?.export(true).then(download, refuse));
  onClick("play-on", () => {
    if (!game) return;
    const { study, position } = game;
    const opponent = { agent: chosenJudge() ?? OPPONENT };
    const players = study.names.map((_, seat) => (seat === position.seat ? {} : opponent));
    openTable({ ...game.query(), players }).catch(refuse);
  });
}
