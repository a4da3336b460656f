// What the server sends to Analyse, Odds and Runs. The Rust types of the same names are the source.

import type { Board } from "./types.js";

export interface Frame {
  board: Board;
  /** The seat to move, or null at the end of the game. */
  seat: number | null;
  legal: string[];
  /** The move that was played from here. */
  played: string | null;
  comment: string | null;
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
  start: string;
  sides: number;
  payoff_scale: number | null;
  names: string[];
  result: string | null;
  problem: string | null;
  warnings: string[];
  frames: Frame[];
  /** The first, and one for each time that the players went on past a draw by rule. */
  parts: { start: string; plies: { start: number } }[];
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
  mistake: { move: string; best: string; loss: number; value: number } | null;
  mark: string | null;
}

export interface Progress {
  /** How many of the judgements that the page has still stand. */
  known: number;
  judgements: Judgement[];
  file: { name: string; text: string } | null;
}

export interface Chances {
  win: number;
  win_ci: [number, number] | null;
  draw: number;
  loss: number;
  points: number | null;
  points_ci: [number, number] | null;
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
  seconds: number;
  value_loss: number | null;
  policy_loss: number | null;
  opponent: string;
  score: number | null;
  score_low: number | null;
  score_high: number | null;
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
