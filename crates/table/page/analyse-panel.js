// What the judge finds, in a graph, in words and in a table of each move's line.

import { drawChart } from "./chart.js";
import { button, classes, fill, html, part, svg } from "./dom.js";
import { signed } from "./opinions.js";
import { endName } from "./tiles.js";

/** @import { Analysis, Choice } from "./analysis-types.js" */
/** @import { Position } from "./move-tree.js" */
/** @import { Review } from "./review.js" */

/** @param {Analysis} study */
export const seatNames = ({ game, names }) => (game.startsWith("draughts") ? ["Black", "White"] : names);

/** A move in words. A tile that fits both ends names its end. @param {Position} position @param {string} move */
export function moveName({ board, legal }, move) {
  const turned = [...move].reverse().join("");
  return turned !== move && board.kind === "dominoes" && legal.includes(turned) ? endName(board, move) : move;
}

/** @param {Analysis} study @param {Review} review @param {number} ply @param {(ply: number) => void} go */
export function drawGraph(study, review, ply, go) {
  const graph = part("graph");
  graph.hidden = study.plies === 0;
  const known = review.judgements.toReversed();
  const points = known.flatMap(({ ply, value, mark }) =>
    value === null ? [] : [{ x: ply, y: Math.max(-1, Math.min(1, value)), mark }],
  );
  const favoured = seatNames(study)
    .filter((_, seat) => study.sides[seat] === study.sides[0])
    .join(" & ");
  const { picture, x, y, valueAt } = drawChart({
    label: "The value of each position",
    width: graph.clientWidth || 320,
    height: 110,
    across: `plies; above 0 favours ${favoured.length > 24 ? `${favoured.slice(0, 23)}…` : favoured}`,
    right: Math.max(1, study.plies),
    series: [{ points, colour: 0 }],
    format: (value) => (value ? signed(value).slice(0, 4) : "0"),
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

/** How far the review has come, or each player's count of mistakes. @param {Analysis} study @param {Review} review */
export function summary({ names, plies }, { judgements, isFinished }) {
  if (!isFinished) return `Judged ${judgements.length} of ${plies + 1} positions, from the end…`;
  const count = (/** @type {number} */ seat) =>
    judgements.filter(({ mistake }) => mistake?.seat === seat).length;
  if (names.every((_, seat) => !count(seat))) return "No mistakes were found.";
  return `Mistakes: ${names.map((name, seat) => `${count(seat) || "none"} by ${name}`).join(", ")}.`;
}

/**
 * The mistake that the game makes from a position, in words.
 * @param {Analysis} study @param {Review} review @param {Position} position @param {"is" | "was"} verb
 * @param {(line: string[]) => void} follow
 */
export function verdict({ names }, review, position, verb, follow) {
  const { mistake, mark } = review.at(position.ply) ?? {};
  if (!mistake) return null;
  const { seat, move, best, value, loss, line } = mistake;
  const kind = mark === "??" ? "a blunder" : "a mistake";
  const fall = `from ${signed(value + loss)} to ${signed(value)}`;
  const words = `${moveName(position, move)} ${verb} ${kind} by ${names[seat]}, ${fall}. Better ${verb} `;
  const better = button(moveName(position, best), () => follow(line), { "data-key": `better ${verb}` });
  return html("p", {}, words, better, ".");
}

/** @param {Position} position @param {Choice[]} choices Best first. @param {(line: string[]) => void} follow */
export function choiceTable(position, choices, follow) {
  const played = position.children.find(({ origin }) => origin === "game")?.move;
  const rows = choices.map(({ value, line }, place) => {
    const [move = "", ...rest] = line;
    const opener = button(moveName(position, move), () => follow(line), {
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
