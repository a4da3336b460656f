// Playing draughts: turns picked squares into moves, touches and huffs.

import { BoardView } from "./board.js";
import { button, fill, html } from "./dom.js";

/** @import { Action, DraughtsBoard, Snapshot } from "./types.js" */
/**
 * @typedef {object} Situation
 * @property {number | null} mover The seat whose pieces may be picked up.
 * @property {number} nearest The seat at the bottom of the board.
 * @property {boolean} laws
 * @property {string | null} hint
 */

/** @param {number[]} path @param {number[]} start */
const begins = (path, start) => start.every((square, at) => path[at] === square);

export class DraughtsPlay {
  #view = new BoardView({
    pick: (square) => this.#pick(square),
    cross: (square) => this.#cross(square),
    drop: (square) => this.#land(square, true),
  });
  #offers = html("div", { class: "offers" });
  element = html("div", {}, this.#view.element, this.#offers);
  /** @type {Situation & {board: DraughtsBoard} | null} */
  #shown = null;
  /** The squares of the move being made. @type {number[]} */
  #path = [];
  /** A move that the board shows already, so that it needs no animation. */
  #seen = "";
  #adjusting = false;
  #turned = false;
  #act;

  /** @param {(action: Action) => void} act */
  constructor(act) {
    this.#act = act;
  }

  /** @param {Snapshot} snapshot @param {DraughtsBoard} board @param {Snapshot | null} before */
  async show(snapshot, board, before) {
    const oneMore = before?.number === snapshot.number && before.moves.length + 1 === snapshot.moves.length;
    if (oneMore && board.last && board.last.text !== this.#seen) {
      this.#shown = null;
      await this.#view.animate(board.last);
    }
    const same = before?.number === snapshot.number && before.moves.length === snapshot.moves.length;
    if (!same || snapshot.laws || snapshot.turn === null) this.#path = board.bound;
    this.#adjusting &&= same && !board.bound.length;
    const { players, turn, viewer, laws, hint } = snapshot;
    const mover = turn === viewer ? (players[turn ?? -1]?.seat ?? null) : null;
    const nearest = players.find((player) => player.person)?.seat ?? 1;
    this.showPosition(board, { mover, nearest, laws, hint: hint?.best ?? null }, this.#path);
  }

  /** @param {DraughtsBoard} board @param {Situation} situation @param {number[]} path Of a move that is being made. */
  showPosition(board, situation, path = []) {
    [this.#shown, this.#path, this.#seen] = [{ board, ...situation }, path, ""];
    this.#draw();
  }

  /** Puts down a piece that no law keeps in the hand. */
  cancel() {
    this.#path = this.#shown?.board.bound ?? [];
    this.#adjusting = false;
    this.#draw();
  }

  turnRound() {
    this.#turned = !this.#turned;
    this.#draw();
  }

  /** The legal moves that go on from the squares picked so far. */
  #open() {
    const legal = this.#shown?.board.legal ?? [];
    return this.#path.length ? legal.filter(({ path }) => begins(path, this.#path)) : [];
  }

  /** @param {number} square */
  #pick(square) {
    if (!this.#shown || this.#shown.mover === null) return false;
    const { board, mover, laws } = this.#shown;
    if (board.answers.length) {
      const huff = board.answers.find((answer) => answer.square === square);
      if (huff) this.#act({ do: "move", move: huff.text });
      return false;
    }
    if (square === this.#path.at(-1)) return true;
    const colour = mover === 0 ? "b" : "w";
    if (this.#path.length > 1 || board.squares.charAt(square - 1).toLowerCase() !== colour) {
      this.#land(square, false);
      return false;
    }
    if (this.#adjusting) {
      this.#adjusting = false;
      this.#act({ do: "adjust", square });
      this.#act({ do: "touch", square });
      return false;
    }
    if (laws) this.#act({ do: "touch", square });
    if (board.bound.length) return false;
    this.#path = [square];
    this.#draw();
    return true;
  }

  /** Law V: a piece dragged over the corner of its square goes that way, if it can. @param {number} square */
  #cross(square) {
    const next = this.#path.length;
    const way = this.#open().find(({ path, taken }) => path[next] === square || taken[next - 1] === square);
    const landing = this.#shown?.laws && way?.path[next];
    if (landing) this.#land(landing, true);
    return Boolean(landing);
  }

  /** @param {number} square @param {boolean} dragged */
  #land(square, dragged) {
    if (!this.#path.length) return;
    const path = [...this.#path, square];
    const onward = this.#open().filter((step) => begins(step.path, path));
    const [step, ...others] = onward.length ? onward : this.#open().filter((to) => to.path.at(-1) === square);
    if (step && !others.length && step.path.at(-1) === square) {
      const shownAlready = this.#path.length > 1 || (dragged && onward.length > 0);
      this.#finish(step, shownAlready);
    } else if (onward.length) {
      this.#path = path;
      this.#draw();
      if (this.#shown?.laws) this.#act({ do: "drag", path });
    } else {
      // The server knows why it is no move.
      this.#act({ do: "move", move: path.join(path.length > 2 ? "x" : "-") });
      this.cancel();
    }
  }

  /** @param {import("./types.js").Step} step @param {boolean} shownAlready */
  #finish(step, shownAlready) {
    if (shownAlready) {
      this.#seen = step.text;
      this.#path = step.path;
      this.#draw();
    }
    this.#path = [];
    this.#act({ do: "move", move: step.text });
  }

  #draw() {
    if (!this.#shown) return;
    const { board, nearest, laws, hint } = this.#shown;
    const [path, open] = [this.#path, this.#open()];
    const squares = [...board.squares];
    const [from, to] = [path[0], path.at(-1)];
    if (from && to && from !== to) [squares[to - 1], squares[from - 1]] = [squares[from - 1] ?? ".", "."];
    const inHand = { held: path.slice(-1), taken: open[0]?.taken.slice(0, path.length - 1) ?? [] };
    const pointers = {
      last: board.last?.path ?? [],
      target: open.flatMap((step) => step.path[path.length] ?? []),
      hint: hint?.match(/\d+/g)?.map(Number) ?? [],
      huff: board.answers.flatMap((answer) => answer.square ?? []),
    };
    // Law IV: nothing is drawn over the board.
    const marks = laws ? inHand : { ...inHand, ...pointers };
    this.#view.draw(squares.join(""), (nearest === 0) !== this.#turned, marks);
    fill(this.#offers, ...this.#offered(board, laws));
  }

  /** @param {DraughtsBoard} board @param {boolean} laws */
  #offered(board, laws) {
    if (board.answers.length) {
      const answers = board.answers.map(({ text, square }) => {
        const other = text === "compel" ? "Compel the capture" : "Let it stand";
        const play = () => this.#act({ do: "move", move: text });
        return button(square ? `Huff ${square}` : other, play, { class: square ? "primary" : null });
      });
      return [html("span", {}, "A capture was neglected."), ...answers];
    }
    const short = this.#open().find((step) => step.path.length === this.#path.length);
    if (short && !this.#seen) {
      return [html("span", {}, "Leap on, or"), button("Stop here", () => this.#finish(short, true))];
    }
    if (!laws || !board.legal.length || board.bound.length) return [];
    const toggle = () => {
      this.#adjusting = !this.#adjusting;
      this.#draw();
    };
    return [button("I adjust", toggle, { "aria-pressed": String(this.#adjusting), "data-key": "adjust" })];
  }
}
