// This tab's session, which the server keeps: sends it actions, and lets its agents move.

import { ask, sentence } from "./api.js";
import { paced, pause } from "./dom.js";
import { recall, remember } from "./memory.js";

/** @import { Action, Reply, Setup, Snapshot, Start } from "./types.js" */
/**
 * @typedef {object} View
 * @property {(reply: Reply, before: Snapshot | null) => Promise<void>} draw
 * @property {(problem: unknown) => void} complain Null clears the complaint.
 */

/** @type {Setup} */
const FIRST_GAME = { game: "draughts", players: [{}, { agent: "strong" }] };

/** @param {Start} start @returns {Promise<Reply>} */
function askToOpen(start) {
  if ("kept" in start) return ask(`tables/${encodeURIComponent(start.kept)}`);
  return ask("saved" in start ? "resume" : "tables", start);
}

export class Session {
  id = recall("table", "");
  /** @type {Reply | null} */
  #reply = null;
  /** Snapshots are drawn one after another, since a capture takes time to show. */
  #drawing = Promise.resolve();
  /** Actions are sent one after another, since a touch must arrive before its move. */
  #sending = Promise.resolve();
  /** What is on its way, and is not to be asked for again until it is answered. @type {Set<string>} */
  #pending = new Set();
  #view;

  /** @param {View} view */
  constructor(view) {
    this.#view = view;
  }

  get shown() {
    return this.#reply?.scene ?? null;
  }

  /** Goes back to this tab's game, or else to the last one played, or else starts a first one. */
  async start() {
    const kept = this.id || (await ask("latest")).id;
    try {
      await this.open(kept ? { kept } : FIRST_GAME);
    } catch (problem) {
      await this.open(FIRST_GAME);
      this.#view.complain(`${sentence(problem)} This is a new game.`);
    }
  }

  /** @param {Start} start */
  async open(start) {
    const reply = await askToOpen(start);
    this.id = reply.id;
    remember("table", reply.id);
    await this.#receive(reply);
  }

  /** Shows whatever another tab has done in this game. */
  catchUp() {
    if (!this.#reply) return;
    this.#inTurn("look", async () => {
      const reply = await this.#ask("");
      if (reply.scene.version !== this.shown?.version) await this.#receive(reply);
    });
  }

  /** @param {Action} action */
  act(action) {
    return this.#inTurn(JSON.stringify(action), async () => this.#receive(await this.#ask("", action)));
  }

  /** Saves the game in the server's folder. @param {(name: string) => void} report */
  save(report) {
    return this.#inTurn("save", async () => report((await this.#ask("/save", {})).name));
  }

  /** @param {(record: File) => void} use */
  withRecord(use) {
    return this.#inTurn("record", async () => {
      const { name, text } = await this.#ask("/record");
      use(new File([text], name));
    });
  }

  /** @template [T=Reply & {name: string, text: string}] @param {string} route @param {unknown} [body] @returns {Promise<T>} */
  #ask(route, body) {
    return ask(`tables/${this.id}${route}`, body);
  }

  /** Does `work` once, after all that was asked for before it. @param {string} key @param {() => Promise<unknown>} work */
  #inTurn(key, work) {
    const id = this.id;
    const before = this.#sending;
    const done = this.#once(key, async () => {
      await before;
      if (id === this.id) await work();
    });
    this.#sending = before.then(() => done);
    return done;
  }

  /** Does `work` unless the like is under way, and deals with its failure. @param {string} key @param {() => Promise<unknown>} work */
  async #once(key, work) {
    const id = this.id;
    if (this.#pending.has(id + key)) return;
    this.#pending.add(id + key);
    try {
      await work();
    } catch (problem) {
      if (id !== this.id) return;
      // The board may show a move that was never made.
      if (this.#reply) await this.#view.draw(this.#reply, this.shown);
      this.#view.complain(problem);
    } finally {
      this.#pending.delete(id + key);
    }
  }

  /** @param {Reply} reply */
  #receive(reply) {
    const draw = async () => {
      if (reply.id !== this.id) return;
      const before = this.#reply?.id === reply.id ? this.#reply : null;
      // Answers can overtake each other. Only a server that could not keep the game really goes back.
      if (before && reply.scene.version < before.scene.version && !before.unkept) return;
      await this.#view.draw(reply, before?.scene ?? null);
      this.#reply = reply;
      this.#view.complain(reply.refusal);
      this.#think(reply.scene);
    };
    this.#drawing = this.#drawing.then(draw).catch(this.#view.complain);
    return this.#drawing;
  }

  /** Has the server work out an agent's move or a hint. A person's actions do not wait for it. @param {Snapshot} scene */
  #think({ players, turn, hint_due, board, version }) {
    if (players[turn ?? -1]?.person !== false && !hint_due) return;
    this.#once(`think ${version}`, async () => {
      // A reply that comes at once is hard to follow.
      if (!hint_due) await pause(paced(board.kind === "dominoes" ? 750 : 350));
      if (this.shown?.version === version) await this.#receive(await this.#ask("/think", {}));
    });
  }
}
