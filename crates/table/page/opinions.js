// What an agent thinks of each move, as a table.

import { classes, html } from "./dom.js";

/** @param {number} value */
export const signed = (value) => `${value < -0.005 ? "−" : "+"}${Math.abs(value).toFixed(2)}`;

/** @param {number | null} payoffScale */
export const meaningOfValues = (payoffScale) =>
  payoffScale === null
    ? "A value runs from −1, a sure loss for the mover, through 0, an even game, to +1, a sure win."
    : `A value is the points that the mover can expect to win, divided by ${payoffScale}.`;

/** @param {import("./types.js").Evaluation} evaluation */
export function opinionTable({ best, moves }) {
  const most = Math.max(1, ...moves.map(({ visits }) => visits));
  const rows = moves.map(({ move, value, visits }) => {
    const bar = html("span", { class: "bar" });
    bar.style.width = `${(100 * visits) / most}%`;
    return html(
      "tr",
      { class: classes(move === best && "best") },
      html("th", { scope: "row" }, move),
      html("td", {}, value === null ? "–" : signed(value)),
      html("td", {}, visits.toLocaleString("en")),
      html("td", { class: "share" }, bar),
    );
  });
  const head = html("tr", {}, ...["Move", "Value", "Visits", ""].map((name) => html("th", {}, name)));
  return html("table", { class: "opinions" }, html("thead", {}, head), html("tbody", {}, ...rows));
}
