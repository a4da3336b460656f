// The draughts board: its squares, its pieces, and how they are picked up and moved.

import { classes, follow, html, paced, svg } from "./dom.js";

/** @typedef {Partial<Record<"last" | "target" | "held" | "taken" | "hint" | "huff", number[]>>} Marks */
/**
 * @typedef {object} Hands
 * @property {(square: number) => boolean} pick Says whether a piece is now in the hand.
 * @property {(square: number) => boolean} cross A dragged piece is over `square`. Says whether it goes there.
 * @property {(square: number) => void} drop
 */

/** @type {Record<string, string>} */
const PIECES = { b: "black man", w: "white man", B: "black king", W: "white king" };
/** @type {Record<string, number>} */
const ARROWS = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -4, ArrowDown: 4 };
const CROWN = "M3 17 1.5 6.5l5.5 4L12 3l5 7.5 5.5-4L21 17zM3 19h18v2.5H3z";

/** The column and row of a square, with Black at the top. @param {number} square */
function place(square) {
  const row = Math.floor((square - 1) / 4);
  return { row, column: 2 * ((square - 1) % 4) + 1 - (row % 2) };
}

export class BoardView {
  element = html("div", { class: "board", role: "group", "aria-label": "Draughts board" });
  #flipped = false;
  #cells = Array.from({ length: 32 }, (_, index) => {
    const crown = svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: CROWN }));
    const piece = html("span", {}, crown);
    const attributes = { type: "button", "data-square": index + 1, tabindex: -1 };
    return { piece, cell: html("button", attributes, html("small", {}, String(index + 1)), piece) };
  });

  /** @param {Hands} [hands] Without them the board is only looked at. */
  constructor(hands) {
    this.element.append(...this.#cells.map(({ cell }) => cell));
    if (!hands) return;
    this.#at(11).cell.tabIndex = 0;
    this.#cells.forEach(({ cell }, index) => {
      cell.addEventListener("pointerdown", (event) => this.#press(index + 1, event, hands));
      // A pointer has acted already, when it went down.
      cell.addEventListener("click", (event) => event.detail === 0 && hands.pick(index + 1));
      cell.addEventListener("focus", () => {
        for (const other of this.#cells) other.cell.tabIndex = other.cell === cell ? 0 : -1;
      });
      cell.addEventListener("keydown", (event) => this.#steer(index + 1, event));
    });
  }

  /** @param {string} squares @param {boolean} flipped Black at the bottom. @param {Marks} marks */
  draw(squares, flipped, marks) {
    this.#flipped = flipped;
    this.#cells.forEach(({ cell, piece }, index) => {
      const { row, column } = place(index + 1);
      const name = PIECES[squares.charAt(index)];
      const marked = Object.entries(marks).filter(([, where]) => where.includes(index + 1));
      cell.style.gridArea = flipped ? `${8 - row} / ${8 - column}` : `${row + 1} / ${column + 1}`;
      cell.className = classes("square", ...marked.map(([mark]) => mark));
      cell.ariaLabel = `${index + 1}, ${name ?? "empty"}`;
      piece.className = classes(name && `piece ${name}`, piece.classList.contains("dragged") && "dragged");
    });
  }

  /** Shows a move leap by leap, on the board as it stood before it. @param {import("./types.js").Step} step */
  async animate({ path: [from = 1, ...landings], taken }) {
    const { piece, cell } = this.#at(from);
    const side = cell.offsetWidth * (this.#flipped ? -1 : 1);
    const offset = (/** @type {number} */ square) =>
      `${(place(square).column - place(from).column) * side}px ${(place(square).row - place(from).row) * side}px`;
    piece.classList.add("dragged");
    let here = from;
    for (const [leap, landing] of landings.entries()) {
      const victim = taken[leap];
      const frames = { translate: [offset(here), offset(landing)], scale: [1, victim ? 1.25 : 1.05, 1] };
      await piece.animate(frames, { duration: paced(victim ? 340 : 220), easing: "ease-in-out" }).finished;
      if (victim) this.#at(victim).cell.classList.add("taken");
      here = landing;
    }
    piece.classList.remove("dragged");
  }

  /** @param {number} square */
  #at(square) {
    const found = this.#cells[square - 1];
    if (!found) throw new Error(`there is no square ${square}`);
    return found;
  }

  /** @param {number} square @param {PointerEvent} press @param {Hands} hands */
  #press(square, press, hands) {
    if (press.button !== 0 || !hands.pick(square)) return;
    const under = (/** @type {PointerEvent} */ event) => {
      const cell = document.elementFromPoint(event.clientX, event.clientY)?.closest("[data-square]");
      const found = Number(cell?.getAttribute("data-square"));
      return found && found !== square ? found : null;
    };
    follow(this.#at(square).piece, press, {
      over(event) {
        const target = under(event);
        return target !== null && hands.cross(target);
      },
      drop(event) {
        const target = under(event);
        if (target) hands.drop(target);
      },
    });
  }

  /** @param {number} square @param {KeyboardEvent} event */
  #steer(square, event) {
    const step = ARROWS[event.key];
    if (!step) return;
    event.preventDefault();
    this.#cells[square - 1 + (this.#flipped ? -step : step)]?.cell.focus();
  }
}
