// A game's tree of positions, and the ways through it.

/** @import { Analysis, TreeNode } from "./analysis-types.js" */
/**
 * A position, with the move that led to it.
 * @typedef {Omit<TreeNode, "parent" | "children"> & Links} Position
 * @typedef {object} Links
 * @property {Position | null} parent
 * @property {Position[]} children The line goes on with the first.
 * @property {number} ply
 * @property {number} round The number of the round of turns in which the next move is made.
 */

export class MoveTree {
  /** @type {Position[]} */
  #positions = [];

  /** @param {Analysis} study */
  constructor({ nodes, plies }) {
    for (const node of nodes) {
      const parent = this.#positions[node.parent ?? -1] ?? null;
      const beginsRound = (node.seat ?? 0) < (parent?.seat ?? 0);
      const ply = parent ? parent.ply + 1 : 0;
      const position = {
        ...node,
        parent,
        children: [],
        ply,
        round: (parent?.round ?? 1) + Number(beginsRound),
      };
      parent?.children.push(position);
      this.#positions.push(position);
    }
    this.plies = plies;
  }

  /** The position of the game itself that is nearest to a ply. @param {number} ply */
  inGame(ply) {
    const found = this.#positions[Math.max(0, Math.min(ply, this.plies))];
    if (!found) throw new Error("the game has no position");
    return found;
  }

  /** The position that these moves lead to, as far as the tree has them. @param {string[]} moves */
  find(moves) {
    let position = this.inGame(0);
    for (const move of moves) {
      const next = position.children.find((child) => child.move === move);
      if (!next) break;
      position = next;
    }
    return position;
  }

  /** The end of the game, or from there the end of the line. @param {Position} position */
  endFrom(position) {
    if (position.origin === "game" && position.ply < this.plies) return this.inGame(this.plies);
    let last = position;
    while (last.children[0]) last = last.children[0];
    return last;
  }
}

/** The nearest of a position and those before it that passes a test, or else the first. @param {Position} position @param {(one: Position) => boolean} test */
export function nearest(position, test) {
  let found = position;
  while (found.parent && !test(found)) found = found.parent;
  return found;
}

/** Where a position's line leaves the game. @param {Position} position */
export const branchPoint = (position) => nearest(position, ({ origin }) => origin === "game");

/** The moves that lead to a position. @param {Position} position @param {Position} [from] */
export function movesTo(position, from) {
  const moves = [];
  for (let at = position; at.parent && at !== from; at = at.parent) moves.push(at.move);
  return moves.reverse();
}

/** The moves to the end of each line that goes through a position. @param {Position} position */
export function linesThrough(position) {
  const reached = [position];
  for (const { children } of reached) reached.push(...children);
  return reached.filter(({ children }) => !children.length).map((end) => movesTo(end));
}

/** The next or the previous move in place of the last one. Where it has none, another than the next. @param {Position} position @param {1 | -1} way */
export function alternative(position, way) {
  const siblings = position.parent?.children ?? [];
  if (siblings.length > 1) return siblings.at((siblings.indexOf(position) + way) % siblings.length);
  return position.children.length > 1 ? position.children.at(way) : undefined;
}
