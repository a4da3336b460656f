// What the server sends to Play. The Rust types of the same names are the source.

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
  /** What qualifies an agent's play, such as seeing every hand. */
  note: string;
  score: number;
  /** The part of `score` that the present game has brought. */
  gain: number;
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
  /** Sentences on the order of the moves, and on how far their values can be trusted. */
  remarks: string[];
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
  /** What the viewer would lose by resigning. */
  cost: string | null;
  hint_due: boolean;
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
  /** Why the game would not outlast the server. */
  unkept: string | null;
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

/** A new game, a saved one by its name, or one that the server keeps by its id. */
export type Start = Setup | { saved: string } | { kept: string };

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
}
