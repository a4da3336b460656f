// What the server sends. The Rust types of the same names are the source.

export type End = "left" | "right";

export interface Step {
  text: string;
  path: number[];
  taken: number[];
}

export interface Answer {
  text: string;
  square: number | null;
}

export interface DraughtsBoard {
  kind: "draughts";
  /** Squares 1 to 32: `.` empty, `b` and `w` men, `B` and `W` kings. */
  squares: string;
  fen: string;
  legal: Step[];
  answers: Answer[];
  last: Step | null;
  /** The squares by which law V binds the move to begin. */
  bound: number[];
}

export interface Hand {
  count: number;
  /** The tiles that the viewer may see. */
  tiles: string[];
  face_up: string[];
}

export interface Lay {
  text: string;
  tile: string;
  end: End;
}

export interface DominoesBoard {
  kind: "dominoes";
  line: [number, number][];
  lead: number;
  last: number | null;
  /** By seat. */
  hands: Hand[];
  aside: Hand;
  /** In the draw game, the tiles left to draw in order. Only one that is face up has its name. */
  boneyard: (string | null)[] | null;
  /** The tile that the viewer has just drawn. */
  drawn: string | null;
  legal: Lay[];
  must_pass: boolean;
  must_draw: boolean;
}

export type Board = DraughtsBoard | DominoesBoard;

export interface PlayerInfo {
  name: string;
  person: boolean;
  seat: number;
  side: number;
  role: string;
  score: number;
}

export interface Notice {
  law: string | null;
  text: string;
}

export interface MoveValue {
  move: string;
  value: number | null;
  visits: number;
}

export interface Evaluation {
  best: string;
  moves: MoveValue[];
}

export interface Snapshot {
  version: number;
  game: string;
  laws: boolean;
  consent: boolean;
  number: number;
  players: PlayerInfo[];
  turn: number | null;
  viewer: number | null;
  curtain: boolean;
  board: Board;
  moves: { player: number; text: string }[];
  notices: Notice[];
  /** How many of the notices belong to earlier turns. */
  past_notices: number;
  result: string | null;
  /** In a game for points, those that a move's value of 1 stands for. */
  payoff_scale: number | null;
  /** The score that ends the series, and who has reached it. */
  target: number | null;
  series_result: string | null;
  can_undo: boolean;
  can_download: boolean;
  warned: boolean;
  hint: Evaluation | null;
  reason: Evaluation | null;
  no_reason: string | null;
}

export type Action =
  | { do: "move"; move: string }
  | { do: "place"; tile: string; end: End }
  | { do: "touch" | "adjust"; square: number }
  | { do: "drag"; path: number[] }
  | { do: "show"; tile: string }
  | { do: "shuffle"; seed: number; player: number }
  | { do: "challenge"; player?: number }
  | { do: "consent"; given: boolean }
  | { do: "undo" | "hint" | "look" | "resign" | "next" };

export interface Reply {
  id: string;
  scene: Snapshot;
  refusal: string | null;
  /** The game as a record, unless that would show hidden tiles. */
  record: string | null;
}

export interface Setup {
  game: string;
  players: { name?: string; agent?: string; shuffle?: number }[];
  laws?: boolean;
  consent?: boolean;
  expose?: number;
  target?: number;
  start?: string;
  moves?: string[];
}

/** A new game, a saved one by its name, or a record's text. */
export type Start = Setup | { saved: string } | { record: string };

export interface SavedGame {
  name: string;
  /** In seconds since 1970. */
  time: number;
  standing: {
    game: string;
    number: number;
    plies: number;
    players: PlayerInfo[];
    result: string | null;
  } | null;
}

export interface Options {
  opponents: { id: string; label: string; game: string | null }[];
  saved: string[];
}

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
  /** Seconds since its metrics last changed. */
  age: number;
  playable: boolean;
  game: string | null;
  problem: string | null;
  rows: Measurement[];
}
