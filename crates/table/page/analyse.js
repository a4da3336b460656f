// The Analyse view: steps through a game and the lines that branch from it, while a judge marks its mistakes.

import { AnalysisBoard } from "./analyse-board.js";
import { choiceTable, drawGraph, drawMoves, markMoves, sideNames, verdict } from "./analyse-panel.js";
import { ask, latestOnly, sentence } from "./api.js";
import { download, fill, find, html, onClick, part, pause } from "./dom.js";
import { focusFirst } from "./focus.js";
import { forgetSearch, listGames, searchFor, startGameList } from "./game-list.js";
import { chosenJudge, listJudges, refreshJudges, startJudges } from "./judges.js";
import { recall, remember } from "./memory.js";
import { OpenFile } from "./open-file.js";
import { meaningOfValues } from "./opinions.js";
import { Review } from "./review.js";

/** @import { Analysis, Choice, Frame } from "./analysis-types.js" */
/** @import { Setup } from "./types.js" */

/** Nothing is searched for a game or a position that is only passed through. */
const LINGER_MS = 120;
/** The opponent after Play on, when the judge is the standard one. */
const OPPONENT = "expert";
const board = new AnalysisBoard((move) => followLine([move]));
const [reading, reviewing, weighing, branching] = [latestOnly(), latestOnly(), latestOnly(), latestOnly()];
/** By the judge and the game's number. @type {WeakMap<OpenFile, Map<string, Review>>} */
const reviews = new WeakMap();

/** @type {{file: OpenFile, study: Analysis, review: Review} | null} */
let open = null;
/** The game's frames, or those of a line from the game's start. @type {Frame[]} */
let frames = [];
/** The ply at which that line leaves the game. @type {number | null} */
let branch = null;
let ply = 0;
/** The judge's opinion of the position on the board, for when the review has none. @type {Choice[] | null} */
let weighed = null;
/** The choices that the table shows. @type {Choice[] | null} */
let tabled = null;
let hasOpened = false;

/** @param {unknown} problem */
function complain(problem) {
  if (problem instanceof DOMException && problem.name === "AbortError") return;
  fill(part("study-problem"), sentence(problem));
  fill(part("reading"));
}

/** The position on the board, as the server is told it. @param {Analysis} study */
function position({ game, start, parts }) {
  const latest = parts.findLast(({ plies }) => plies.start <= (branch ?? ply));
  const moves = frames.slice(latest?.plies.start, ply).flatMap(({ played }) => played ?? []);
  return { game, start: latest?.start ?? start, moves };
}

/** Opens a PDN file, a record or a FEN. @param {Blob} contents */
export async function openAnalysis(contents) {
  hasOpened = true;
  location.hash = "analyse";
  reviewing();
  fill(part("reading"), "Reading…");
  try {
    const file = await OpenFile.read(contents, reading());
    forgetSearch();
    await openGame(file, 1, 0);
  } catch (problem) {
    complain(problem);
    resumeReview();
  }
}

/** @param {OpenFile} file @param {number} number @param {number} at */
async function openGame(file, number, at) {
  /** @type {Analysis} */
  const study = await file.ask(String(number), undefined, reading());
  fill(part("reading"));
  fill(part("study-warnings"), ...study.warnings.map((warning) => html("li", {}, sentence(warning))));
  fill(part("study-title"), study.title, study.score && html("b", {}, ` ${study.score}`));
  part("study").hidden = false;
  part("study-empty").hidden = true;
  find("find-position", HTMLButtonElement).hidden = study.count < 2;
  listGames(file, study);
  judgeGame(file, study);
  goInGame(at);
  // In the list of games, the up and down keys choose the next one.
  if (!document.activeElement?.closest("#game-list, #game-search")) focusFirst(["#forward"]);
}

/** Takes up the chosen judge's review of a game. @param {OpenFile} file @param {Analysis} study */
function judgeGame(file, study) {
  listJudges(study.game);
  const [known, key] = [reviews.get(file) ?? new Map(), `${chosenJudge()} ${study.number}`];
  open = { file, study, review: known.get(key) ?? new Review(file, study.number, chosenJudge()) };
  reviews.set(file, known.set(key, open.review));
  showGamesProblem();
  resumeReview();
}

function showGamesProblem() {
  const { problem, faulty } = open?.study ?? {};
  fill(
    part("study-problem"),
    problem ? sentence(problem) : null,
    faulty ? " The game is shown up to there." : null,
  );
}

function resumeReview() {
  const [review, signal] = [open?.review, reviewing()];
  if (part("analyse").hidden) return;
  pause(LINGER_MS)
    .then(() => review?.resume(signal, drawJudgement))
    .catch(complain);
}

/** @param {number} to */
function goInGame(to) {
  [frames, branch] = [open?.study.frames ?? [], null];
  go(to);
}

/** Steps along the game or the line. A step back from the line's first position returns to the game. @param {number} to */
function go(to) {
  if (branch !== null && to < branch) return goInGame(to);
  branching();
  ply = Math.max(0, Math.min(to, frames.length - 1));
  remember("place", { number: open?.study.number, ply: branch ?? ply });
  weighed = null;
  draw();
  weigh().catch(complain);
}

/** Makes the first of these moves from the position on the board, and keeps the rest to step through. @param {string[]} line */
async function followLine(line) {
  if (!open) return;
  if (line.every((move, at) => frames[ply + at]?.played === move)) return go(ply + 1);
  try {
    /** @type {Frame[]} */
    const added = await ask("line", { ...position(open.study), line }, branching());
    [frames, branch] = [[...frames.slice(0, ply), ...added], branch ?? ply];
    showGamesProblem();
    go(ply + 1);
  } catch (problem) {
    complain(problem);
    draw();
  }
}

const judgement = () => (branch === null ? open?.review.at(ply) : undefined);

async function weigh() {
  const signal = weighing();
  await pause(LINGER_MS);
  if (!open || frames[ply]?.seat === null || judgement()?.choices.length || part("analyse").hidden) return;
  ({ moves: weighed } = await ask("weigh", { ...position(open.study), agent: chosenJudge() }, signal));
  drawJudgement();
}

function draw() {
  const frame = frames[ply];
  if (!open || !frame) return;
  const { study } = open;
  board.draw(frame, study.names);
  const mover = sideNames(study)[frame.seat ?? -1];
  const ending = branch === null ? study.result : "The game ends here.";
  fill(part("study-status"), mover === undefined ? ending : `${mover} to move`);
  fill(part("ply"), `${ply} / ${frames.length - 1}`);
  fill(part("comment"), frame.comment);
  find("play-on", HTMLButtonElement).disabled = frame.seat === null;
  const { sides } = study;
  drawMoves(part("study-moves"), study.frames, { from: 0, current: branch ?? ply, sides, go: goInGame });
  part("line").hidden = branch === null;
  if (branch !== null) drawMoves(part("line-moves"), frames, { from: branch, current: ply, sides, go });
  drawJudgement();
}

function drawJudgement() {
  if (!open) return;
  const { study, review } = open;
  const found = judgement();
  markMoves(review);
  drawGraph(study, review, branch ?? ply, goInGame);
  fill(part("verdict"), verdict(found));
  fill(part("study-values"), meaningOfValues(study.payoff_scale));
  const choices = found?.choices.length ? found.choices : weighed;
  const played = branch === null ? (frames[ply]?.played ?? null) : null;
  // A table that was built anew between a press and its release would lose the click.
  if (choices !== tabled) fill(part("study-opinions"), choices && choiceTable(choices, played, followLine));
  tabled = choices;
  const mistakes = review.judgements.filter(({ mark }) => mark).length;
  const summary = review.annotated
    ? `${mistakes || "No"} mistake${mistakes > 1 ? "s" : ""} found.`
    : `Judged ${review.judgements.length} of ${study.frames.length} positions, from the end…`;
  fill(part("review-progress"), study.frames.length > 1 && summary).ariaBusy = String(!review.annotated);
  find("export", HTMLButtonElement).disabled = !review.annotated;
}

export async function enterAnalyse() {
  draw();
  await refreshJudges();
  listJudges(open?.study.game);
  if (part("analyse").hidden) return;
  const recalled = hasOpened ? null : OpenFile.recalled();
  const place = recall("place", { number: 1, ply: 0 });
  hasOpened = true;
  if (recalled) openGame(recalled, place.number, place.ply).catch(complain);
  else rejudge();
}

function rejudge() {
  if (!open) return;
  judgeGame(open.file, open.study);
  go(ply);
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
  part("study-form").addEventListener("submit", (event) => {
    event.preventDefault();
    const { value } = find("study-text", HTMLTextAreaElement);
    if (value.trim()) openAnalysis(new Blob([value]));
    else complain("paste a FEN or a game first");
  });
  part("analyse").addEventListener("dragover", (event) => event.preventDefault());
  part("analyse").addEventListener("drop", (event) => {
    event.preventDefault();
    if (event.dataTransfer?.files[0]) openAnalysis(event.dataTransfer.files[0]);
  });
  startGameList((number, at) => open && openGame(open.file, number, at).catch(complain), complain);
}

function startStepping() {
  /** @type {[string, string, () => void][]} */
  const steps = [
    ["to-start", "Home", () => go(branch ?? 0)],
    ["back", "ArrowLeft", () => go(ply - 1)],
    ["forward", "ArrowRight", () => go(ply + 1)],
    ["to-end", "End", () => go(Infinity)],
    ["to-game", "Escape", () => goInGame(branch ?? ply)],
  ];
  for (const [id, , step] of steps) onClick(id, step);
  addEventListener("keydown", (event) => {
    const step = steps.find(([, key]) => key === event.key)?.[2];
    const typing = event.target instanceof Element && event.target.matches("input, textarea, select");
    if (!step || typing || event.altKey || event.defaultPrevented || part("analyse").hidden) return;
    event.preventDefault();
    step();
  });
}

/** @param {(setup: Setup) => Promise<unknown>} openTable */
export function startAnalyse(openTable) {
  startOpening();
  startStepping();
  startJudges(rejudge);
  addEventListener("resize", () => part("analyse").hidden || draw());
  onClick("study-turn-round", () => board.turnRound());
  onClick("find-position", () => {
    const shown = frames[ply]?.board;
    if (shown?.kind === "draughts") searchFor(shown.fen);
    part("games").scrollIntoView({ block: "nearest" });
  });
  onClick("export", () => {
    const annotated = open?.review.annotated;
    if (annotated) download(new File([annotated.text], `annotated-${open?.study.number}-${annotated.name}`));
  });
  onClick("play-on", () => {
    if (!open) return;
    const opponent = { agent: chosenJudge() ?? OPPONENT };
    const players = open.study.names.map((_, seat) => (seat === frames[ply]?.seat ? {} : opponent));
    openTable({ ...position(open.study), players }).catch(complain);
  });
}
