// What the Coach view shows of a game, of the advice and of the review.

import { sentence } from "./api.js";
import { button, classes, fill, html, part, percent } from "./dom.js";
import { drawLine, rack, tilePicture } from "./tiles.js";

/** @import { Counsel, Scene } from "./coach-types.js" */

/** The tile of a move such as `4-6`. @param {string} move */
export const tileOf = (move) => move.split("-").sort().reverse().join("-");

/** A line must not break within a tile. @param {string} text */
const unbroken = (text) =>
  text.split(/(\d-\d(?: \(\S+%\))?)/).map((piece, place) => (place % 2 ? html("b", {}, piece) : piece));

/** @param {string} prompt @param {string} remark @param {boolean} [isProblem] */
export function say(prompt, remark, isProblem = false) {
  fill(part("coach-prompt"), prompt);
  fill(part("coach-remark"), remark).className = classes(isProblem && "problem");
}

/** The players and the line. @param {Scene} scene @param {(who: string) => void} choose */
export function drawTable(scene, choose) {
  const seats = scene.seats.map(({ label, count, tiles, is_due }, place) => {
    const name = html("span", {}, label);
    const held = rack({ count, tiles: scene.result ? tiles : [] });
    const canShow = place > 0 && scene.result !== null && tiles.length < count;
    const figure = canShow ? button("", () => choose(label)) : html("div");
    return html("li", { class: classes(is_due && "turn") }, fill(figure, name, count ? held : "out"));
  });
  const boneyard =
    scene.boneyard !== null && html("li", {}, html("span", {}, "Boneyard"), `${scene.boneyard} left`);
  fill(part("coach-seats"), ...seats, boneyard);
  // The cloth is low, so the line runs further before it bends.
  fill(part("coach-cloth"), drawLine(scene, 2 * part("coach-stage").clientWidth));
  fill(part("coach-standing"), scene.standing);
}

/** Each way to lay a tile has a button, with its figure. @param {Scene} scene @param {Counsel | null} counsel @param {(move: string) => void} play */
export function drawHand({ seats, legal }, counsel, play) {
  const buttons = seats[0].tiles.flatMap((tile) => {
    const ways = legal.filter((move) => tileOf(move) === tile);
    return (ways.length ? ways : [tile]).map((move) => {
      const rank = counsel?.moves.findIndex((ranked) => ranked.move === move) ?? -1;
      const marks = classes(legal.length > 0 && !ways.length && "idle", rank === 0 && "best");
      return fill(
        button("", () => play(move), { class: marks, "data-move": move, "data-key": `own ${move}` }),
        tilePicture(tile),
        html("output", {}, counsel?.moves[rank]?.figure ?? ""),
        ways.length > 1 && html("small", {}, `on ${move[0]}`),
      );
    });
  });
  fill(part("coach-hand"), ...buttons);
  const hasFigures = counsel?.moves.some(({ move }) => move.includes("-"));
  fill(part("coach-measure"), counsel && hasFigures ? `${counsel.measure}, after each move` : "");
}

/** @param {string} heading @param {string[]} findings */
export function drawFindings(heading, findings) {
  fill(part("coach-heading"), heading);
  fill(part("coach-findings"), ...findings.map((finding) => html("li", {}, ...unbroken(finding))));
}

/** @param {Scene} scene @param {Counsel | null} counsel */
export function drawChances({ seats, result }, counsel) {
  const others = seats.slice(1);
  const row = (/** @type {"th" | "td"} */ tag, /** @type {string} */ name, /** @type {string[]} */ cells) =>
    html("tr", {}, html("th", {}, name), ...cells.map((cell) => html(tag, {}, cell)));
  const labels = others.map(({ label }) => label);
  const rows = (counsel?.unseen ?? []).map(({ tile, seats: chances }) => {
    const cells = others.map(({ seat }) => (chances[seat] ? percent(chances[seat], 0) : "–"));
    return row("td", tile, cells);
  });
  fill(part("coach-chances"), html("thead", {}, row("th", "Tile", labels)), html("tbody", {}, ...rows));
  part("coach-unseen").hidden = result !== null;
  fill(part("coach-qualified"), counsel?.qualifications ? sentence(counsel.qualifications) : "");
}

/** @param {Scene} scene @param {number | null} corrected @param {(number: number) => void} correct */
export function drawMoves({ moves }, corrected, correct) {
  const items = moves.map(({ who, text }, place) => {
    const attributes = { "aria-pressed": String(corrected === place + 1), "data-key": `move ${place}` };
    const element = button("", () => correct(place + 1), attributes);
    return html("li", {}, fill(element, html("small", {}, `${place + 1}. ${who}`), ` ${text}`));
  });
  fill(part("coach-moves"), ...items);
  part("coach-history").hidden = !moves.length;
}
