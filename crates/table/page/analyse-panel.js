// The parts of the panel under Analyse: numbered moves, the graph, a mistake in words, and each move's line.

import { drawChart } from "./chart.js";
import { button, classes, fill, html, part, reveal, svg } from "./dom.js";
import { signed } from "./opinions.js";

/** @import { Review } from "./review.js" */
/** @import { Analysis, Choice, Frame, Judgement } from "./analysis-types.js" */

/** @param {Analysis} study */
export const sideNames = ({ game, names }) => (game.startsWith("draughts") ? ["Black", "White"] : names);

/**
 * Lists the moves of `frames` from the ply `from` on, with a number for each round of turns.
 * @param {HTMLElement} list @param {Frame[]} frames
 * @param {{from: number, current: number, sides: number, go: (ply: number) => void}} options
 */
export function drawMoves(list, frames, { from, current, sides, go }) {
  /** @type {HTMLElement[]} */
  const rounds = [];
  let number = 1;
  frames.forEach(({ played, seat, board }, ply) => {
    const beginsRound = (seat ?? 0) < (frames[ply - 1]?.seat ?? 0);
    number += Number(beginsRound);
    if (played === null || ply < from) return;
    if (beginsRound || ply === from)
      rounds.push(html("li", {}, html("small", {}, `${number}${seat ? "…" : "."}`)));
    const move = button(played, () => go(ply), {
      "data-ply": ply,
      "aria-current": ply === current && "step",
    });
    if (board.kind === "dominoes") move.prepend(html("i", { class: `chip side-${(seat ?? 0) % sides}` }));
    rounds.at(-1)?.append(move);
  });
  const focused = list.contains(document.activeElement);
  const shown = fill(list, ...rounds).querySelector("[aria-current]") ?? rounds.at(-1)?.lastElementChild;
  reveal(list, shown ?? null);
  if (focused && shown instanceof HTMLElement) shown.focus({ preventScroll: true });
}

/** @param {Review} review */
export function markMoves(review) {
  for (const move of part("study-moves").querySelectorAll("button")) {
    move.dataset.mark = review.at(Number(move.dataset.ply))?.mark ?? "";
  }
}

/** @param {Analysis} study @param {Review} review @param {number} ply @param {(ply: number) => void} go */
export function drawGraph(study, review, ply, go) {
  const graph = part("graph");
  graph.hidden = study.frames.length < 2;
  const known = review.judgements.toReversed();
  const points = known.flatMap(({ ply, value, mark }) =>
    value === null ? [] : [{ x: ply, y: Math.max(-1, Math.min(1, value)), mark }],
  );
  const [width, right] = [graph.clientWidth || 320, Math.max(1, study.frames.length - 1)];
  const first = sideNames(study)[0] ?? "";
  const across = `plies; above 0 favours ${first.length > 14 ? `${first.slice(0, 13)}…` : first}`;
  const { picture, x, y, valueAt } = drawChart({
    ...{ label: "The value of each position", width, height: 130, across, right },
    ...{ series: [{ points, colour: 0 }], format: (value) => (value ? signed(value).slice(0, 4) : "0") },
    range: [-1, 1],
  });
  const marks = points.filter(({ mark }) => mark);
  picture.append(
    svg("path", { class: "cursor", d: `M${x(ply)} ${y(1)}V${y(-1)}` }),
    ...marks.map((point) => svg("circle", { class: "mistake", cx: x(point.x), cy: y(point.y), r: 4.5 })),
  );
  picture.addEventListener("pointerdown", (event) => go(Math.round(valueAt(event))));
  fill(graph, picture);
}

/** @param {Judgement | undefined} judgement */
export function verdict(judgement) {
  if (!judgement?.mistake) return "";
  const { move, best, value, loss } = judgement.mistake;
  const kind = judgement.mark === "??" ? "a blunder" : "a mistake";
  return `${move} is ${kind}: the value falls from ${signed(value + loss)} to ${signed(value)}. Better is ${best}.`;
}

/** @param {Choice[]} choices Best first. @param {string | null} played @param {(line: string[]) => void} follow */
export function choiceTable(choices, played, follow) {
  const rows = choices.map(({ value, line }, place) => {
    const [move = "", ...rest] = line;
    const opener = button(move, () => follow(line), {
      title: "Step through this line",
      "data-key": `line ${move}`,
    });
    const row = html(
      "tr",
      { class: classes(place === 0 && "best") },
      html("th", { scope: "row" }, opener, move === played && html("em", {}, " played")),
      html("td", {}, value === null ? "–" : signed(value)),
      html("td", { class: "then" }, rest.join(" ")),
    );
    row.lastElementChild?.addEventListener("click", () => follow(line));
    return row;
  });
  const columns = ["Move", "Value", choices.some(({ line }) => line.length > 1) ? "Then" : ""];
  const head = html("thead", {}, html("tr", {}, ...columns.map((name) => html("th", {}, name))));
  return html("table", { class: "opinions choices" }, head, html("tbody", {}, ...rows));
}
