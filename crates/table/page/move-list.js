// The moves of a game in numbered rounds, with their marks and comments, and each other line below its move.

import { moveName } from "./analyse-panel.js";
import { button, fill, html, part, reveal } from "./dom.js";

/** @import { MoveTree, Position } from "./move-tree.js" */
/** @import { Review } from "./review.js" */

/** PDN's numbered marks that have a usual sign. @type {Record<string, string>} */
const SIGNS = {
  ...{ $1: "!", $2: "?", $3: "!!", $4: "??", $5: "!?", $6: "?!", $10: "=", $13: "∞" },
  ...{ $14: "+=", $15: "=+", $16: "±", $17: "∓", $18: "+−", $19: "−+" },
};
export const ORIGINS = { game: "Game", file: "File", judge: "Judge", tried: "Yours" };

/** @param {Position} position */
const signs = ({ marks }) => marks.map((mark) => SIGNS[mark] ?? mark);
/** A strength touches its move, and any other sign stands apart. @param {Position} position */
const withMarks = (position) =>
  moveName(position.parent ?? position, position.move) +
  signs(position).reduce((all, sign) => all + (/^[!?]+$/.test(sign) ? sign : ` ${sign}`), "");
/** @param {string[]} texts */
const remarks = (texts) => texts.map((text) => html("span", { class: "remark" }, text));
/** @param {Position} position */
const beginsRound = ({ parent }) => parent?.round !== parent?.parent?.round;
/** @param {Position} position */
const number = ({ parent }) => html("small", {}, `${parent?.round}${parent?.seat ? "…" : "."}`);

export class MoveList {
  #list = part("study-moves");
  /** @type {Map<Position, HTMLElement>} */
  #buttons = new Map();
  /** @type {number[]} */
  #sides = [];
  #go;

  /** @param {(position: Position) => void} go */
  constructor(go) {
    this.#go = go;
  }

  /** @param {MoveTree} tree @param {number[]} sides By seat. */
  draw(tree, sides) {
    this.#buttons.clear();
    this.#sides = sides;
    /** @type {HTMLElement[]} */
    const rows = [];
    /** @type {HTMLElement | null} */
    let round = null;
    for (let ply = 0; ply <= tree.plies; ply++) {
      const position = tree.inGame(ply);
      if (position.parent) {
        if (!round || beginsRound(position)) {
          round = html("li", {}, number(position));
          rows.push(round);
        }
        round.append(this.#button(position));
      }
      const comments = [...position.preface, ...position.comments];
      const others = position.parent?.children.slice(1) ?? [];
      const onward = ply === tree.plies ? position.children : [];
      const asides = [...others, ...onward].map((first) => this.#variation(first));
      if (comments.length) asides.unshift(html("li", { class: "remarks" }, ...remarks(comments)));
      if (asides.length) round = null;
      rows.push(...asides);
    }
    const focused = this.#list.contains(document.activeElement);
    fill(this.#list, ...rows).hidden = !rows.length;
    if (focused) this.#list.querySelector("button")?.focus({ preventScroll: true });
  }

  /** @param {Position} first */
  #variation(first) {
    const label = html("em", {}, ORIGINS[first.origin]);
    return html("li", { class: `variation from-${first.origin}` }, label, ...this.#line(first));
  }

  /** A line, with those that branch from it in brackets. @param {Position} first @returns {HTMLElement[]} */
  #line(first) {
    const parts = [];
    let interrupted = true;
    for (let /** @type {Position | undefined} */ at = first; at; at = at.children[0]) {
      const numbered = interrupted || beginsRound(at);
      const move = html("span", { class: "move" }, numbered && number(at), this.#button(at));
      /** @type {Position[]} */
      const others = at === first ? [] : (at.parent?.children.slice(1) ?? []);
      const nested = others.map((other) => html("span", { class: "nested" }, ...this.#line(other)));
      parts.push(...remarks(at.preface), move, ...remarks(at.comments), ...nested);
      interrupted = others.length + at.comments.length > 0;
    }
    return parts;
  }

  /** @param {Position} position */
  #button(position) {
    const attributes = { class: `from-${position.origin}`, tabindex: -1 };
    const element = button(withMarks(position), () => this.#go(position), attributes);
    if (position.board.kind === "dominoes")
      element.prepend(html("i", { class: `chip side-${this.#sides[position.parent?.seat ?? 0]}` }));
    this.#buttons.set(position, element);
    return element;
  }

  /** Shows which move was made last. The Tab key stops once in the list, at that move. @param {Position} position */
  point(position) {
    const current = this.#buttons.get(position);
    const stop = current ?? this.#list.querySelector("button");
    for (const element of this.#buttons.values()) {
      element.ariaCurrent = element === current ? "step" : null;
      element.tabIndex = element === stop ? 0 : -1;
    }
    if (!stop) return;
    const top = stop.offsetTop - this.#list.scrollTop;
    // A move that is in sight stays where it is, under the pointer.
    if (top < 0 || top + stop.offsetHeight > this.#list.clientHeight) reveal(this.#list, stop);
    if (this.#list.contains(document.activeElement)) stop.focus({ preventScroll: true });
  }

  /** Adds the judge's marks to the game's moves, unless the file has the same. @param {Review} review */
  mark(review) {
    for (const [position, element] of this.#buttons) {
      const mark = position.origin === "game" && review.at(position.ply - 1)?.mark;
      element.dataset.mark = mark || "";
      element.dataset.shown = mark && !signs(position).includes(mark) ? mark : "";
    }
  }
}
