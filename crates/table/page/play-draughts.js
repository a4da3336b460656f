// Playing draughts: turns picked squares into moves, touches and huffs.

import { BoardView } from "./board.js";
import { button, fill, html } from "./dom.js";
import { holdsBack } from "./presses.js";

/** @import { Action, DraughtsBoard, Snapshot, Step } from "./types.js" */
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
  #offers = html("div", { class: "offers", role: "group", "aria-label": "Choices", tabindex: -1 });
  element = html("div", { class: "table" }, this.#view.element, this.#offers);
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
    this.#shown = { board, ...situation };
    this.#path = path;
    this.#seen = "";
    this.#draw();
  }

  /** Puts down a piece that no law keeps in the hand. Says whether one was held. */
  cancel() {
    const wasHeld = this.#path.length > 0;
    this.#path = this.#shown?.board.bound ?? [];
    this.#adjusting = false;
    this.#draw();
    return wasHeld;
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

  /** Says whether a piece is now in the hand. @param {number} square */
  #pick(square) {
    if (!this.#shown || this.#shown.mover === null || this.#shown.board.answers.length) return false;
    const { board, mover, laws } = this.#shown;
    // Under the laws neither a touch nor a move can be undone.
    const onlyLifts = laws && holdsBack(`square ${square}`);
    const isOwn = board.squares.charAt(square - 1).toLowerCase() === (mover === 0 ? "b" : "w");
    const isHeld = square === this.#path.at(-1);
    if (isHeld && (!laws || board.bound.length)) return true;
    if (this.#path.length > 1 || !isOwn) {
      if (!onlyLifts) this.#land(square, false);
      return false;
    }
    if (this.#adjusting) {
      this.#adjusting = false;
      this.#act({ do: "adjust", square });
      this.#act({ do: "touch", square });
      return false;
    }
    if (laws && !onlyLifts) this.#act({ do: "touch", square });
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

  /** The path so far, continued to `square`. Squares on the way may be left out where only one way leads there. @param {number} square */
  #pathTo(square) {
    const direct = [...this.#path, square];
    const paths = this.#open().map(({ path }) => path);
    if (paths.some((path) => begins(path, direct))) return direct;
    const ending = paths.filter((path) => path.at(-1) === square);
    const ways = ending.length
      ? ending
      : paths.map((path) => path.slice(0, path.indexOf(square, this.#path.length) + 1));
    const [way, ...others] = ways.filter((path) => path.length > this.#path.length);
    return way && others.every((other) => String(other) === String(way)) ? way : direct;
  }

  /** @param {number} square @param {boolean} dragged */
  #land(square, dragged) {
    if (!this.#path.length) return;
    const path = this.#pathTo(square);
    const [step, ...others] = this.#open().filter((open) => begins(open.path, path));
    if (!step) {
      // The server knows why it is no move.
      this.#act({ do: "move", move: path.join(path.length > 2 ? "x" : "-") });
      this.cancel();
    } else if (!others.length && step.path.length === path.length) {
      this.#finish(step, this.#path.length > 1 || (dragged && path.length === 2));
    } else {
      this.#path = path;
      this.#draw();
      if (this.#shown?.laws) this.#act({ do: "drag", path });
    }
  }

  /** @param {Step} step @param {boolean} shownAlready */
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
      return [
        html("span", {}, "Leap on, or "),
        button("Stop here", () => this.#finish(short, true), { class: "stop" }),
      ];
    }
    if (!laws || !board.legal.length || board.bound.length) return [];
    const toggle = () => {
      this.#adjusting = !this.#adjusting;
      this.#draw();
    };
    const adjust = button("I adjust", toggle, {
      "aria-pressed": String(this.#adjusting),
      "data-key": "adjust",
    });
    return [html("span", {}, this.#adjusting && "Pick the piece to set straight."), adjust];
  }
}
