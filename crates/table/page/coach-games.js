// The games that the coach has followed. The browser keeps their records, so they outlast the tab and the server.

/** @import { Setup } from "./coach-types.js" */
/** @typedef {{setup: Setup, isNew: boolean}} Draft A setup that is being chosen, for a new game or for the open one. */

export const STORE = "parlour-coach";
const VERSION = 1;
const MAX_GAMES = 200;
const MAX_UNDO = 100;

export class CoachedGames {
  /** The oldest first. @type {string[]} */
  records = [];
  open = 0;
  /** The open game before each of the latest entries. @type {string[]} */
  before = [];
  /** @type {Draft | null} */
  draft = null;

  /** As the browser has it, so that a tab which changes nothing never writes over another's entry. */
  #kept = "";

  static load() {
    const games = new CoachedGames();
    games.#kept = localStorage.getItem(STORE) ?? "{}";
    const { version, ...fields } = JSON.parse(games.#kept);
    if (version === VERSION) Object.assign(games, fields);
    return games;
  }

  keep() {
    const text = JSON.stringify({ version: VERSION, ...this });
    if (text !== this.#kept) localStorage.setItem(STORE, text);
    this.#kept = text;
  }

  get record() {
    return this.records[this.open];
  }

  /** Opens the last of `records`. @param {string[]} records */
  add(records) {
    const others = this.records.filter((record) => !records.includes(record));
    this.records = [...others, ...records].slice(-MAX_GAMES);
    this.turnTo(this.records.length - 1);
  }

  /** @param {number} open */
  turnTo(open) {
    this.open = open;
    this.before = [];
    this.draft = null;
  }

  /** @param {string} record */
  replace(record) {
    if (this.record && this.record !== record) this.before = [...this.before, this.record].slice(-MAX_UNDO);
    this.records[this.open] = record;
    this.draft = null;
  }
}
