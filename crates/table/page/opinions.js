// What an agent thinks of each move, as a table.

import { classes, html } from "./dom.js";

/** @param {number} value */
export const signed = (value) => `${value < -0.005 ? "−" : "+"}${Math.abs(value).toFixed(2)}`;

/** @param {import("./types.js").Evaluation} evaluation @param {string | null} [played] */
export function opinionTable({ best, moves }, played) {
  const most = Math.max(1, ...moves.map(({ visits }) => visits));
  const rows = moves.map(({ move, value, visits }) => {
    const bar = html("span", { class: "bar" });
    bar.style.width = `${(100 * visits) / most}%`;
    return html(
      "tr",
      { class: classes(move === best && "best") },
      html("th", { scope: "row" }, move, move === played && html("em", {}, " played")),
      html("td", {}, value === null ? "–" : signed(value)),
      html("td", {}, visits.toLocaleString("en")),
      html("td", { class: "share" }, bar),
    );
  });
  const head = html("tr", {}, ...["Move", "Value", "Visits", ""].map((name) => html("th", {}, name)));
  return html("table", { class: "opinions" }, html("thead", {}, head), html("tbody", {}, ...rows));
}
