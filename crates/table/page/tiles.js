// Tiles with their pips, and the line that bends to fit. Lengths are in half tiles.

import { button, classes, fill, html, svg } from "./dom.js";

/** @typedef {{x: number, y: number}} Point */
/** @typedef {[Point, Point]} Place The centres of a tile's two halves. */

/** The whole set, the highest first. */
export const TILES = [6, 5, 4, 3, 2, 1, 0].flatMap((high) =>
  Array.from({ length: high + 1 }, (_, at) => `${high}-${high - at}`),
);
/** Each number's pips on a grid of three by three, for a tile that stands upright. */
const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];
/** @type {Place} */
const UPRIGHT = [
  { x: 0.5, y: 0.5 },
  { x: 0.5, y: 1.5 },
];

/** @param {Place} place */
function outline([a, b]) {
  const [x, y] = [Math.min(a.x, b.x) - 0.47, Math.min(a.y, b.y) - 0.47];
  return svg("rect", {
    x,
    y,
    width: Math.abs(a.x - b.x) + 0.94,
    height: Math.abs(a.y - b.y) + 0.94,
    rx: 0.13,
  });
}

/** @param {number[]} numbers None for a tile that is face down. @param {Place} place @param {string | false} [mark] */
function drawTile(numbers, place, mark) {
  const [a, b] = place;
  const upright = a.x === b.x;
  const [x, y] = [(a.x + b.x) / 2, (a.y + b.y) / 2];
  const pips = place.flatMap((half, index) =>
    (PIPS[numbers[index] ?? 0] ?? []).map((spot) => {
      const [across, along] = [((spot % 3) - 1) * 0.24, (Math.floor(spot / 3) - 1) * 0.24];
      return svg("circle", {
        cx: half.x + (upright ? across : along),
        cy: half.y + (upright ? along : -across),
        r: 0.088,
      });
    }),
  );
  const bar = svg("path", { d: upright ? `M${x - 0.36} ${y}h.72` : `M${x} ${y - 0.36}v.72` });
  return svg("g", { class: classes("bone", !numbers.length && "back", mark) }, outline(place), bar, ...pips);
}

/** One upright tile. @param {string | null} tile Such as `6-4`, or null for its back. */
export function tilePicture(tile) {
  const attributes = { class: "tile", viewBox: "0 0 1 2", role: "img", "aria-label": tile ?? "face down" };
  return svg("svg", attributes, drawTile(tile?.split("-").map(Number) ?? [], UPRIGHT));
}

/** A button for each tile of the set. @param {(tile: string) => void} pick */
export const tileButtons = (pick) =>
  TILES.map((tile) =>
    fill(
      button("", () => pick(tile), { "data-tile": tile }),
      tilePicture(tile),
    ),
  );

/** A move in words. Where a tile fits both ends, only the end tells two moves apart. @param {import("./types.js").Board} board @param {string} move */
export function endName(board, move) {
  const [touching, open] = move.split("-");
  if (board.kind !== "dominoes" || !board.line.length || open === undefined) return move;
  return `${[touching, open].sort().reverse().join("-")} against the ${touching}`;
}

/** Small tiles, face down where they are hidden. @param {{count: number, tiles: (string | null)[]}} hand */
export function rack({ count, tiles }) {
  return html(
    "div",
    { class: "rack" },
    ...Array.from({ length: count }, (_, at) => tilePicture(tiles[at] ?? null)),
  );
}

/** The boneyard with its next tile first, or else any tiles that lie face up out of play. @param {import("./types.js").DominoesBoard} board */
export function undealt({ aside, boneyard }) {
  const tiles = boneyard ?? aside.tiles;
  const caption = boneyard ? `Boneyard: ${boneyard.length || "none"} left` : "Out of play";
  const figure = html("figure", { class: "undealt" }, html("figcaption", {}, caption));
  figure.append(rack({ count: tiles.length, tiles }));
  return (boneyard !== null || tiles.length > 0) && figure;
}

/**
 * Lays one arm outward from the lead. The right arm bends down and the left one up, so they never meet and
 * no tile moves once it is laid.
 * @param {boolean[]} doubles @param {number} start How far the lead reaches. @param {number} reach
 * @param {1 | -1} sign @returns {Place[]}
 */
export function layArm(doubles, start, reach, sign) {
  let [x, y, way, turned] = [start, 0, 1, false];
  const point = (/** @type {number} */ along, /** @type {number} */ down) => ({
    x: sign * (x + way * along),
    y: sign * (y + down),
  });
  return doubles.map((double) => {
    // Beside a corner, a double across the line would seem to touch the wrong half.
    // In neighbouring rows, two would touch each other.
    const crosswise = double && !turned && way * x + 4 <= reach && y % 4 === 0;
    const length = crosswise ? 1 : 2;
    turned = way * x + length + 1 > reach;
    /** @type {Place} */
    let place = crosswise ? [point(0.5, -0.5), point(0.5, 0.5)] : [point(0.5, 0), point(1.5, 0)];
    if (turned) {
      place = [point(0.5, 0), point(0.5, 1)];
      [x, y, way] = [x + way, y + 2, -way];
    } else {
      x += way * length;
    }
    return place;
  });
}

/**
 * The line, with an empty place at each open end.
 * @param {Pick<import("./types.js").DominoesBoard, "line" | "lead" | "last">} board @param {number} width In pixels.
 */
export function drawLine({ line, lead, last }, width) {
  const reach = Math.max(5.5, Math.min(10, Math.floor(width / 38) / 2));
  const isDouble = (/** @type {number[] | undefined} */ tile) => tile !== undefined && tile[0] === tile[1];
  const crosswise = isDouble(line[lead]);
  const arm = (/** @type {number[][]} */ tiles, /** @type {1 | -1} */ sign) =>
    layArm([...tiles.map(isDouble), false], crosswise ? 0.5 : 1, reach, sign);
  const [x, y] = crosswise ? [0, 0.5] : [0.5, 0];
  /** @type {Place} */
  const middle = [
    { x: -x, y: -y },
    { x, y },
  ];
  const left = arm(line.slice(0, lead).reverse(), -1).map(([a, b]) => /** @type {Place} */ ([b, a]));
  const places = line.length ? [...left.reverse(), middle, ...arm(line.slice(lead + 1), 1)] : [middle];
  const heights = places.flat().map((half) => half.y);
  const [top, bottom] = [Math.min(-2, ...heights) - 0.7, Math.max(2, ...heights) + 0.7];
  const drawn = places.map((place, at) => {
    const tile = line[at - 1];
    const end = at === 0 && line.length ? "left" : "right";
    return tile
      ? drawTile(tile, place, at - 1 === last && "last")
      : svg("g", { class: "end", "data-end": end }, outline(place));
  });
  const label = `The line: ${line.map((tile) => tile.join("-")).join(", ") || "empty"}`;
  const viewBox = `${-reach - 0.1} ${top} ${2 * reach + 0.2} ${bottom - top}`;
  return svg("svg", { class: "line", viewBox, role: "group", "aria-label": label }, ...drawn);
}
