// A chart of runs with its key, which gives the values under the pointer, or else the latest.

import { drawChart } from "./chart.js";
import { fill, html, svg } from "./dom.js";

/** @import { Measurement } from "./analysis-types.js" */
/** @import { Chart, Point, Series } from "./chart.js" */
/** @typedef {Series & {name: string}} Curve */
/**
 * @typedef {object} Measure
 * @property {string} title
 * @property {(row: Measurement) => Omit<Point, "x"> | null} read
 * @property {(value: number) => string} show
 * @property {Partial<Chart>} [axis]
 */

const HEIGHT = 210;

export class CurveCard {
  #measure;
  /** It stays while the picture in it is replaced. */
  #frame = html("div");
  #key = html("ul", { class: "key" });
  #marks = svg("g");
  /** @type {{curves: Curve[], along: string, chart: ReturnType<typeof drawChart>} | null} */
  #shown = null;
  /** Where on the x axis the person pointed. It stays there as the axis grows. */
  #pointed = Infinity;

  /** @param {Measure} measure */
  constructor(measure) {
    this.#measure = measure;
    this.element = html("section", { class: "card" }, html("h3", {}, measure.title), this.#frame, this.#key);
    /** @param {PointerEvent} event */
    const follow = (event) => this.#point(this.#shown?.chart.valueAt(event) ?? Infinity);
    this.#frame.addEventListener("pointerdown", follow);
    this.#frame.addEventListener("pointermove", follow);
    this.#frame.addEventListener("pointerleave", ({ pointerType }) => {
      if (pointerType === "mouse") this.#point(Infinity);
    });
  }

  /** @param {Curve[]} curves @param {string} along What the x axis counts. */
  draw(curves, along) {
    const { title, axis } = this.#measure;
    const width = this.#frame.clientWidth || 320;
    const chart = drawChart({ label: title, series: curves, across: along, width, height: HEIGHT, ...axis });
    chart.picture.append(this.#marks);
    fill(this.#frame, chart.picture);
    const pointed = along === this.#shown?.along ? this.#pointed : Infinity;
    this.#shown = { curves, along, chart };
    this.#point(pointed);
  }

  /** @param {number} at */
  #point(at) {
    if (!this.#shown) return;
    this.#pointed = at;
    const { curves, along, chart } = this.#shown;
    const { show } = this.#measure;
    fill(this.#key);
    fill(this.#marks);
    for (const { name, colour, points } of curves) {
      const { x, y, low, high, note } = points.reduce((best, one) =>
        Math.abs(one.x - at) <= Math.abs(best.x - at) ? one : best,
      );
      const interval = low != null && high != null ? ` [${show(low)}, ${show(high)}]` : "";
      const figures = ` ${show(y)}${interval} at ${Math.round(x).toLocaleString("en")} ${along}`;
      const look = { class: `colour-${colour}` };
      this.#key.append(html("li", look, html("b", {}, name), figures, note ? ` (${note})` : null));
      this.#marks.append(svg("circle", { ...look, cx: chart.x(x), cy: chart.y(y), r: 4 }));
    }
  }
}
