// Line charts, drawn at the size at which they are shown so that their text stays legible.

import { svg } from "./dom.js";

/** @typedef {{x: number, y: number, low?: number | null, high?: number | null, note?: string}} Point */
/** @typedef {{points: Point[], colour: number}} Series */
/**
 * @typedef {object} Chart
 * @property {string} label
 * @property {number} width
 * @property {number} height
 * @property {Series[]} series
 * @property {string} across What the x axis counts.
 * @property {number} [right] Where the x axis ends.
 * @property {[number, number]} [range] Of the y axis.
 * @property {(y: number) => string} [format]
 */

const MARGIN = { top: 10, bottom: 36 };
/** No letter or digit of a label is wider, on average. */
const LETTER_PX = 8;
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 6 });

/** Round numbers between two ends. @param {number} low @param {number} high @param {number} most */
function ticks(low, high, most) {
  const power = 10 ** Math.floor(Math.log10((high - low) / most));
  const step = power * ([1, 2, 2.5, 5].find((factor) => (high - low) / (power * factor) <= most) ?? 10);
  const first = Math.ceil(low / step - 1e-9);
  return Array.from({ length: Math.floor(high / step + 1e-9) - first + 1 }, (_, at) => (first + at) * step);
}

/** @param {Point[]} points @returns {[number, number]} */
function padded(points) {
  const low = points.reduce((least, { y }) => Math.min(least, y), points[0]?.y ?? 0);
  const high = points.reduce((most, { y }) => Math.max(most, y), low);
  const margin = (high - low) * 0.08 || 0.1;
  return [low - margin, high + margin];
}

/** The room that the longest of these labels needs. @param {string[]} labels */
const widest = (labels) => LETTER_PX * Math.max(0, ...labels.map(({ length }) => length));

/** The picture, and the functions that place a value in it. @param {Chart} chart */
export function drawChart({ label, width, height, series, across, right, range, format = compact.format }) {
  const all = series.flatMap(({ points }) => points);
  const end = right ?? all.reduce((most, point) => Math.max(most, point.x), 1);
  const [low, high] = range ?? padded(all);
  const floor = height - MARGIN.bottom;
  const up = ticks(low, high, 4);
  const along = ticks(0, end, Math.max(2, width / 90)).filter(Number.isInteger);
  const left = 10 + widest(up.map(format));
  const span = width - left - Math.max(6, widest(along.map(compact.format)) / 2);
  const x = (/** @type {number} */ value) => left + (value / end) * span;
  const y = (/** @type {number} */ value) => floor - ((value - low) / (high - low)) * (floor - MARGIN.top);
  const trace = (/** @type {Point[]} */ points) =>
    points.map((point) => `${x(point.x)},${y(point.y)}`).join(" ");
  const levels = up.flatMap((value) => [
    svg("path", { class: "rule", d: `M${x(0)} ${y(value)}H${x(end)}` }),
    svg("text", { x: left - 6, y: y(value) + 4, "text-anchor": "end" }, format(value)),
  ]);
  const stations = along.map((value) =>
    svg("text", { x: x(value), y: floor + 16, "text-anchor": "middle" }, compact.format(value)),
  );
  const curves = series.map(({ points, colour }) => {
    const upper = points.map((point) => ({ x: point.x, y: point.high ?? point.y }));
    const lower = points.map((point) => ({ x: point.x, y: point.low ?? point.y })).reverse();
    const last = points.at(-1);
    return svg(
      "g",
      { class: `series colour-${colour}` },
      svg("polygon", { points: trace([...upper, ...lower]) }),
      svg("polyline", { points: trace(points) }),
      last ? svg("circle", { cx: x(last.x), cy: y(last.y), r: 3 }) : null,
    );
  });
  const caption = svg("text", { x: x(end / 2), y: height - 4, "text-anchor": "middle" }, across);
  const attributes = { class: "chart", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label };
  const picture = svg("svg", attributes, ...levels, ...stations, caption, ...curves);
  /** The value on the x axis under a pointer. @param {{clientX: number}} pointer */
  const valueAt = ({ clientX }) =>
    ((clientX - picture.getBoundingClientRect().left - x(0)) / (x(end) - x(0))) * end;
  return { picture, x, y, valueAt };
}
