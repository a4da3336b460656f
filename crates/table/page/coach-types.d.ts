// What the server sends to Coach. The Rust types of the same names are the source.

export interface Setup {
  game: string;
  seat: number;
  hand: string;
  to: number | null;
  /** The player's side first. */
  scores: number[];
}

export interface SeatScene {
  seat: number;
  label: string;
  count: number;
  tiles: string[];
  is_due: boolean;
}

export interface Scene {
  setup: Setup;
  next: Setup;
  /** In the order of play, from the player's own. */
  seats: [SeatScene, ...SeatScene[]];
  line: [number, number][];
  lead: number;
  last: number | null;
  boneyard: number | null;
  moves: { who: string; text: string }[];
  legal: string[];
  plausible: string[];
  prompt: string;
  result: string | null;
  standing: string | null;
}

export interface Change {
  record: string;
  scene: Scene;
  note: string | null;
}

export interface Counsel {
  moves: { move: string; name: string; figure: string }[];
  measure: string;
  chance: string;
  whereabouts: string[];
  unseen: { tile: string; seats: number[] }[];
  qualifications: string;
}
