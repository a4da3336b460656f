// What the server sends to Analyse, Odds and Runs. The Rust types of the same names are the source.

import type { Board } from "./types.js";

/** `Node` in Rust: a position, with the move that led to it. */
export interface TreeNode {
  /** Indices of the game's nodes. */
  parent: number | null;
  children: number[];
  move: string;
  origin: "game" | "file" | "judge" | "tried";
  marks: string[];
  /** The comments before and after the move. */
  preface: string[];
  comments: string[];
  /** The position as text, where the rules begin anew. */
  start: string | null;
  board: Board;
  /** The seat to move, or null at the end of the game. */
  seat: number | null;
  legal: string[];
  result: string | null;
}

export interface Listing {
  title: string;
  score: string | null;
  faulty: boolean;
}

export interface Matches {
  count: number;
  /** `ply` is where a position that was searched for stands. */
  games: (Listing & { number: number; ply: number })[];
}

export interface Analysis extends Listing {
  count: number;
  number: number;
  game: string;
  /** By seat. */
  names: string[];
  sides: number[];
  payoff_scale: number | null;
  problem: string | null;
  warnings: string[];
  /** The main line comes first, and a parent before its children. */
  nodes: TreeNode[];
  /** The length of the main line. */
  plies: number;
}

export interface Mistake {
  seat: number;
  move: string;
  best: string;
  loss: number;
  value: number;
  line: string[];
}

export interface Choice {
  value: number | null;
  /** The move, and those that are expected after it. */
  line: string[];
}

export interface Judgement {
  ply: number;
  /** For the side of seat 0. */
  value: number | null;
  choices: Choice[];
  mistake: Mistake | null;
  mark: string | null;
}

export interface Progress {
  /** How many of the judgements that the page has still stand. */
  known: number;
  judgements: Judgement[];
  /** All of them, once the review is finished. */
  mistakes: Mistake[] | null;
  qualifications: string;
}

export interface Chances {
  win: number;
  win_ci: [number, number] | null;
  draw: number;
  loss: number;
  points: number | null;
  points_ci: [number, number] | null;
  /** What a reader must know before trusting these figures, or nothing. */
  qualifications: string;
}

export interface Odds extends Chances {
  /** The best of the leads. */
  tile: string | null;
  method: string;
  command: string;
  leads: (Chances & { tile: string })[];
}

export interface Measurement {
  games: number;
  seconds: number | null;
  value_loss: number | null;
  policy_loss: number | null;
  opponent: string;
  score: number | null;
  score_low: number | null;
  score_high: number | null;
  /** What a reader must know before trusting the score, or nothing. */
  qualifications: string;
}

export interface Run {
  name: string;
  /** Whether it is training now. */
  active: boolean;
  playable: boolean;
  game: string | null;
  problem: string | null;
  rows: Measurement[];
}
