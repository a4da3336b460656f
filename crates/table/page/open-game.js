// The game that is open under Analyse: its tree, the position on the board, and the changes that the server keeps.

import { linesThrough, MoveTree, movesTo, nearest } from "./move-tree.js";

/** @import { Analysis } from "./analysis-types.js" */
/** @import { Position } from "./move-tree.js" */
/** @import { OpenFile } from "./open-file.js" */

export class OpenGame {
  /** The lines that were removed last, until the next step. @type {string[][]} */
  removed = [];
  /** Requests for the tree go one by one, so that an older tree never replaces a newer. @type {Promise<unknown>} */
  #changes = Promise.resolve();
  #steps = 0;

  /** @param {OpenFile} file @param {Analysis} study */
  constructor(file, study) {
    this.file = file;
    this.study = study;
    this.tree = new MoveTree(study);
    this.position = this.tree.inGame(0);
  }

  /** @param {Position} position */
  go(position) {
    this.position = position;
    this.removed = [];
    this.#steps++;
  }

  /** The position on the board, as the server is told it. */
  query() {
    const first = nearest(this.position, ({ start }) => start !== null);
    return { game: this.study.game, start: first.start ?? "", moves: movesTo(this.position, first) };
  }

  /** Keeps a line, and goes to its first move. @param {string[]} before The moves to where it begins. @param {string[]} line */
  async follow(before, line) {
    const whole = [...before, ...line];
    const steps = this.#steps;
    const isKnown = this.tree.find(whole).ply === whole.length;
    const added = isKnown ? whole : await this.#change({ add: [whole] });
    if (steps === this.#steps) this.go(this.tree.find(added.slice(0, before.length + 1)));
  }

  /** Removes the tried line that the position is in, back to where it branches. */
  async remove() {
    const first = nearest(
      this.position,
      ({ parent }) => parent?.origin !== "tried" || parent.children.length > 1,
    );
    await this.#change({ remove: movesTo(first) });
    this.removed = linesThrough(first);
  }

  async putBack() {
    const added = await this.#change({ add: this.removed });
    this.go(this.tree.find(added));
  }

  /** Fetches the tree again, for the lines that the judge has added. */
  refresh() {
    return this.#change({ add: [] });
  }

  /** The game or all the file's games, with every move that has been tried so far. @param {boolean} all */
  async export(all) {
    await this.#changes;
    const { number } = this.study;
    /** @type {{extension: string, text: string}} */
    const { extension, text } = await this.file.ask(all ? "export" : `${number}/export`);
    return new File([text], `annotated-${all ? "games" : `game-${number}`}.${extension}`);
  }

  /** @param {{add: string[][]} | {remove: string[]}} change */
  #change(change) {
    const done = this.#changes.then(async () => {
      /** @type {{study: Analysis, added: string[]}} */
      const { study, added } = await this.file.ask(String(this.study.number), change);
      this.study = study;
      this.tree = new MoveTree(study);
      this.position = this.tree.find(movesTo(this.position));
      return added;
    });
    this.#changes = done.catch(() => {});
    return done;
  }
}
