// The Analyse view: steps through a game while an agent evaluates each position.

import { ask, sentence } from "./api.js";
import { BoardView } from "./board.js";
import { drawChart } from "./chart.js";
import { button, classes, fill, find, html, onClick, part, reveal, svg } from "./dom.js";
import { focusFirst } from "./focus.js";
import { blunder, firstSideValue } from "./judge.js";
import { recall, remember } from "./memory.js";
import { opinionTable, signed } from "./opinions.js";
import { drawLine, rack } from "./tiles.js";

/** @import { Frame, Options, Setup, Analysis, Evaluation } from "./types.js" */

const JUDGE = "expert";
/** The largest file that is kept through a reload, within the browser's limit for a tab. */
const MAX_KEPT_BYTES = 1 << 20;
const board = new BoardView();
const judge = find("judge", HTMLSelectElement);
/** @type {{file: Blob, study: Analysis, evaluations: Evaluation[]} | null} */
let open = null;
let ply = 0;
/** @type {Options["opponents"]} */
let opponents = [];
/** Aborting a request makes the server stop working on it. @type {AbortController | undefined} */
let reading;
let evaluating = new AbortController();

/** @param {unknown} problem */
function complain(problem) {
  if (problem instanceof DOMException && problem.name === "AbortError") return;
  fill(part("study-problem"), sentence(problem));
  fill(part("weighed"));
}

/** @param {Analysis} study */
const sideNames = ({ game, names }) => (game.startsWith("draughts") ? ["Black", "White"] : names);

/** @param {Analysis} study @param {number} plies */
const movesOf = ({ frames }, plies) => frames.slice(0, plies).flatMap(({ played }) => played ?? []);

/** Opens one game of a PDN file or a record, or a FEN. @param {Blob} file */
export async function openAnalysis(file, number = 1, at = 0) {
  location.hash = "analyse";
  reading?.abort();
  reading = new AbortController();
  try {
    /** @type {Analysis} */
    const study = await ask(`study/${number}`, file, reading.signal);
    if (file !== open?.file) await keepFile(file);
    fill(part("study-problem"), study.problem && sentence(study.problem));
    fill(part("study-warnings"), ...study.warnings.map((warning) => html("li", {}, sentence(warning))));
    const titles = study.titles.map((game) =>
      html("option", { value: game.number }, `${game.number}. ${game.title}`),
    );
    fill(find("titles", HTMLSelectElement), ...titles).value = String(study.number);
    Object.assign(find("game-number", HTMLInputElement), { value: study.number, max: study.count });
    fill(part("game-count"), `of ${study.count.toLocaleString("en")}`);
    part("game-picker").hidden = study.count < 2;
    part("study").hidden = false;
    part("study-empty").hidden = true;
    open = { file, study, evaluations: [] };
    listJudges();
    go(at);
    // In the list of games, the up and down keys choose the next one.
    if (document.activeElement !== part("titles")) focusFirst(["#forward"]);
    await evaluateAll();
  } catch (problem) {
    complain(problem);
  }
}

/** @param {Blob} file */
async function keepFile(file) {
  const bytes = file.size <= MAX_KEPT_BYTES && new Uint8Array(await file.arrayBuffer());
  remember("file", bytes ? btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")) : false);
}

/** Opens the game that was open before a reload, at the same move. */
function reopen() {
  const [file, place] = [
    recall("file", /** @type {string | false | null} */ (null)),
    recall("place", { number: 1, ply: 0 }),
  ];
  if (file === false) complain("the file was too large to keep through a reload; open it again");
  if (!file) return;
  openAnalysis(
    new Blob([Uint8Array.from(atob(file), (byte) => byte.charCodeAt(0))]),
    place.number,
    place.ply,
  );
}

/** Evaluates the position on the board first, and then the rest in order. */
async function evaluateAll() {
  evaluating.abort();
  evaluating = new AbortController();
  if (!open || part("analyse").hidden) return;
  const [{ study, evaluations }, { signal }] = [open, evaluating];
  const due = (/** @type {number} */ at) => study.frames[at]?.seat !== null && !evaluations[at];
  for (;;) {
    const at = due(ply) ? ply : study.frames.findIndex((_, index) => due(index));
    fill(part("weighed"), at < 0 ? "" : `Evaluating position ${at + 1} of ${study.frames.length}…`);
    if (at < 0) return;
    const position = { game: study.game, start: study.start, moves: movesOf(study, at) };
    evaluations[at] = await ask("weigh", { ...position, agent: judge.value || JUDGE }, signal);
    drawJudgement(study, evaluations);
  }
}

/** @param {number} to */
function go(to) {
  ply = Math.max(0, Math.min(to, (open?.study.frames.length ?? 1) - 1));
  remember("place", { number: open?.study.number, ply });
  draw();
}

function draw() {
  const frame = open?.study.frames[ply];
  if (!open || !frame) return;
  const { study, evaluations } = open;
  drawPosition(study, frame);
  fill(part("study-title"), study.titles.find(({ number }) => number === study.number)?.title ?? "");
  fill(part("ply"), `${ply} / ${study.frames.length - 1}`);
  fill(part("comment"), frame.comment);
  find("play-on", HTMLButtonElement).disabled = frame.seat === null;
  const moves = study.frames.flatMap(({ played, seat }, at) => {
    if (played === null) return [];
    const move = button(played, () => go(at), { "aria-current": at === ply && "step" });
    move.prepend(html("i", { class: `chip side-${(seat ?? 0) % study.sides}` }));
    return [html("li", {}, move)];
  });
  const list = part("study-moves");
  const focused = list.contains(document.activeElement);
  reveal(fill(list, ...moves), moves[ply] ?? moves.at(-1) ?? null);
  if (focused) moves[ply]?.querySelector("button")?.focus({ preventScroll: true });
  drawJudgement(study, evaluations);
}

/** @param {Analysis} study @param {Frame} frame */
function drawPosition({ names }, { board: position, seat }) {
  const stage = part("study-stage");
  if (position.kind === "draughts") {
    board.draw(position.squares, false, { last: position.last?.path ?? [] });
    fill(stage, board.element, html("p", { class: "fen" }, position.fen));
    return;
  }
  const racks = position.hands.map((hand, at) =>
    html(
      "figure",
      { class: classes(at === seat && "turn") },
      html("figcaption", {}, names[at] ?? ""),
      rack(hand),
    ),
  );
  const cloth = html("div", { class: "cloth" }, drawLine(position, stage.clientWidth));
  fill(stage, html("div", { class: "dominoes" }, html("div", { class: "racks" }, ...racks), cloth));
}

/** @param {Analysis} study @param {Evaluation[]} evaluations */
function drawJudgement(study, evaluations) {
  const [frame, evaluation] = [study.frames[ply], evaluations[ply]];
  const losses = study.frames.map((_, at) => blunder(study, evaluations, at));
  const [loss, mover] = [losses[ply], sideNames(study)[frame?.seat ?? -1]];
  fill(part("study-status"), mover === undefined ? study.result : `${mover} to move`);
  fill(
    part("study-opinions"),
    loss
      ? html(
          "p",
          { class: "verdict" },
          `${frame?.played} is a blunder: the value falls from ${signed(loss.best)} to ${signed(loss.after)}.`,
        )
      : null,
    evaluation ? opinionTable(evaluation, frame?.played) : null,
  );
  [...part("study-moves").children].forEach((item, at) => {
    item.classList.toggle("blunder", Boolean(losses[at]));
  });
  const graph = part("graph");
  graph.hidden = study.frames.length < 2;
  const values = study.frames.map((_, at) => firstSideValue(study, evaluations, at));
  const points = values.flatMap((value, at) => (value === null ? [] : [{ x: at, y: value }]));
  const [width, right] = [graph.clientWidth || 320, Math.max(1, study.frames.length - 1)];
  const first = sideNames(study)[0] ?? "";
  const across = `plies; above 0 favours ${first.length > 14 ? `${first.slice(0, 13)}…` : first}`;
  const { picture, x, y, valueAt } = drawChart({
    ...{ label: "The value of each position", width, height: 150, across, right },
    ...{ series: [{ points, colour: 0 }], format: (value) => (value ? signed(value).slice(0, 4) : "0") },
    range: [-1, 1],
  });
  const marks = points.filter((point) => losses[point.x]);
  picture.append(
    svg("path", { class: "cursor", d: `M${x(ply)} ${y(1)}V${y(-1)}` }),
    ...marks.map((point) => svg("circle", { class: "blunder", cx: x(point.x), cy: y(point.y), r: 4.5 })),
  );
  picture.addEventListener("pointerdown", (event) => go(Math.round(valueAt(event))));
  fill(graph, picture);
}

/** Offers the agents that search enough to judge, and of the runs those that know the open game. */
function listJudges() {
  const kind = open?.study.game.split(":")[0];
  const able = opponents.filter(
    ({ id, game }) =>
      !["beginner", "easy", "medium"].includes(id) && (!game || !kind || game.startsWith(kind)),
  );
  const before = recall("judge", JUDGE);
  fill(judge, ...able.map(({ id, label }) => html("option", { value: id }, label)));
  judge.value = able.some(({ id }) => id === before) ? before : JUDGE;
}

/** Brings the list of agents up to date, since runs come and go, and resumes the work. */
export async function enterAnalyse() {
  draw();

  ({ opponents } = await ask("options"));
  listJudges();
  if (part("analyse").hidden) return;
  if (open) evaluateAll().catch(complain);
  else if (!reading) reopen();
}

export function leaveAnalyse() {
  evaluating.abort();
}

/** @param {(setup: Setup) => Promise<unknown>} openTable */
export function startAnalyse(openTable) {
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
  for (const picker of [find("titles", HTMLSelectElement), find("game-number", HTMLInputElement)]) {
    const choose = () => {
      if (!open) return;
      if (picker.checkValidity()) openAnalysis(open.file, Number(picker.value));
      else complain(`the games are numbered 1 to ${open.study.count}`);
    };
    picker.onchange = choose;
    if (picker instanceof HTMLInputElement)
      picker.onkeydown = ({ key }) => void (key === "Enter" && choose());
  }
  judge.addEventListener("change", () => {
    fill(part("study-problem"));
    remember("judge", judge.value);
    if (open) open.evaluations = [];
    draw();
    evaluateAll().catch(complain);
  });
  /** @type {[string, string, number][]} */
  const steps = [
    ["to-start", "Home", -Infinity],
    ["back", "ArrowLeft", -1],
    ["forward", "ArrowRight", 1],
    ["to-end", "End", Infinity],
  ];
  for (const [id, , step] of steps) onClick(id, () => go(ply + step));
  addEventListener("keydown", (event) => {
    const step = steps.find(([, key]) => key === event.key)?.[2];
    const typing = event.target instanceof Element && event.target.matches("input, textarea");
    if (!step || typing || event.altKey || part("analyse").hidden) return;
    event.preventDefault();
    go(ply + step);
  });
  addEventListener("resize", () => part("analyse").hidden || draw());
  onClick("play-on", () => {
    if (!open) return;
    const { game, start, names, frames } = open.study;
    const players = names.map((_, seat) =>
      seat === frames[ply]?.seat ? {} : { agent: judge.value || JUDGE },
    );
    openTable({ game, start, players, moves: movesOf(open.study, ply) }).catch(complain);
  });
}
