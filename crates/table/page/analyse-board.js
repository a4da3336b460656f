// The board or the tiles under Analyse, on which either side's moves can be tried.

import { moveName } from "./analyse-panel.js";
import { button, classes, fill, html, part } from "./dom.js";
import { focusFirst } from "./focus.js";
import { DraughtsPlay } from "./play-draughts.js";
import { drawLine, rack, undealt } from "./tiles.js";

/** @import { Analysis } from "./analysis-types.js" */
/** @import { Position } from "./move-tree.js" */
/** @import { DominoesBoard } from "./types.js" */

export class AnalysisBoard {
  #draughts;
  #fen = html("p", { class: "fen" });
  #tryMove;

  /** @param {(move: string) => void} tryMove */
  constructor(tryMove) {
    this.#tryMove = tryMove;
    this.#draughts = new DraughtsPlay((action) => action.do === "move" && tryMove(action.move));
  }

  turnRound() {
    this.#draughts.turnRound();
  }

  /** Puts down a piece that is held, and says whether there was one. */
  putDown() {
    return this.#fen.isConnected && this.#draughts.cancel();
  }

  /** @param {Position} position @param {Analysis} study */
  draw(position, study) {
    const { board, seat } = position;
    const stage = part("study-stage");
    part("analyse").dataset.game = board.kind;
    if (board.kind === "dominoes") {
      fill(stage, this.#dominoes(board, position, study));
      return;
    }
    if (!this.#fen.isConnected) fill(stage, this.#draughts.element, this.#fen);
    fill(this.#fen, board.fen);
    this.#draughts.showPosition(board, { mover: seat, nearest: 1, laws: false, hint: null });
    // The arrows move over the board for someone who plays with the keys, and otherwise through the game.
    if (stage.querySelector(".square:focus:not(:focus-visible)")) focusFirst(["#forward"]);
  }

  /** @param {DominoesBoard} board @param {Position} position @param {Analysis} study */
  #dominoes(board, position, { names, sides }) {
    const { seat, legal } = position;
    const racks = board.hands.map((hand, at) =>
      html(
        "figure",
        { class: classes(at === seat && "turn") },
        html("figcaption", {}, html("i", { class: `chip side-${sides[at]}` }), names[at] ?? ""),
        rack(hand),
      ),
    );
    const cloth = html("div", { class: "cloth" }, drawLine(board, part("study-stage").clientWidth));
    const tries = legal.map((move) => button(moveName(position, move), () => this.#tryMove(move)));
    const offers = html("div", { class: "offers" }, tries.length > 0 && html("span", {}, "Try"), ...tries);
    return html(
      "div",
      { class: "dominoes" },
      html("div", { class: "racks" }, ...racks, undealt(board)),
      cloth,
      offers,
    );
  }
}
