// This tab's session on the server: sends it actions, lets its agents move, and restores it if it is lost.

import { ask, Refusal } from "./api.js";
import { paced, pause } from "./dom.js";
import { recall, remember } from "./memory.js";

/** @import { Action, Reply, Setup, Snapshot, Start } from "./types.js" */
/**
 * @typedef {object} View
 * @property {(snapshot: Snapshot, before: Snapshot | null, id: string) => Promise<void>} draw
 * @property {(problem: unknown) => void} complain Null clears the complaint.
 * @property {(restored: boolean) => void} reportLoss
 */

/** @type {Setup} */
const FIRST_GAME = { game: "draughts", players: [{}, { agent: "strong" }] };

/** What would be lost with this session, as text to compare. @param {Snapshot} snapshot */
const progress = ({ number, moves, result }) => JSON.stringify([number, moves, result]);

export class Session {
  /** @type {{id: string, setup: Setup, record: string | null, saved: string}} */
  #kept = recall("session", { id: "", setup: FIRST_GAME, record: null, saved: "" });
  /** @type {Snapshot | null} */
  shown = null;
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

  /** Goes back to the session that this tab had before a reload, or starts a first one. */
  start() {
    if (!this.#kept.id) return this.open(FIRST_GAME).catch(this.#view.complain);
    return this.#once("show", async () => this.#receive(await this.#ask("")));
  }

  /** @param {Start} start */
  async open(start) {
    /** @type {Reply} */
    const reply = await ask("game" in start ? "tables" : "resume", start);
    const saved = "record" in start ? this.#kept.saved : progress(reply.scene);
    this.#keep({ id: reply.id, saved, ...("game" in start && { setup: start }) });
    this.#drawing = this.#drawing.then(() => {
      this.shown = null;
    });
    await this.#receive(reply);
  }

  /** Whether people have played something here that is in no file. */
  isUnsaved() {
    if (!this.shown || progress(this.shown) === this.#kept.saved) return false;
    const { number, moves, players } = this.shown;
    return number > 1 || moves.some(({ player }) => players[player]?.person);
  }

  /** @param {Action} action */
  act(action) {
    const [id, before] = [this.#kept.id, this.#sending];
    const done = this.#once(JSON.stringify(action), async () => {
      await before;
      if (id === this.#kept.id) await this.#receive(await this.#ask("", action));
    });
    this.#sending = before.then(() => done);
    return done;
  }

  /** Saves the game in the server's folder. @param {(name: string) => void} report */
  save(report) {
    return this.#once("save", async () => {
      const { name } = await this.#ask("/save", {});
      this.markSaved();
      report(name);
    });
  }

  /** @param {(record: File) => void} use */
  withRecord(use) {
    return this.#once("record", async () => {
      const { name, text } = await this.#ask("/record");
      use(new File([text], name));
    });
  }

  markSaved() {
    if (this.shown) this.#keep({ saved: progress(this.shown) });
  }

  /** @param {object} changes */
  #keep(changes) {
    remember("session", Object.assign(this.#kept, changes));
  }

  /** @template [T=Reply & {name: string, text: string}] @param {string} route @param {unknown} [body] @returns {Promise<T>} */
  #ask(route, body) {
    return ask(`tables/${this.#kept.id}${route}`, body);
  }

  /** Does `work` unless the like is under way, and deals with its failure. @param {string} key @param {() => Promise<unknown>} work */
  async #once(key, work) {
    const id = this.#kept.id;
    if (this.#pending.has(id + key)) return;
    this.#pending.add(id + key);
    try {
      await work();
    } catch (problem) {
      if (id !== this.#kept.id) return;
      if (problem instanceof Refusal && problem.status === 404 && key !== "restore")
        return void (await this.#once("restore", () => this.#restore()));
      // The board may show a move that was never made.
      if (this.shown) await this.#view.draw(this.shown, this.shown, id);
      this.#view.complain(problem);
    } finally {
      this.#pending.delete(id + key);
    }
  }

  /** The page is never sent the record of an unfinished game of dominoes, so that one is dealt anew. */
  async #restore() {
    const { record, setup } = this.#kept;
    const opens = (/** @type {Start} */ start) =>
      this.open(start).then(
        () => true,
        () => false,
      );
    const restored = record !== null && (await opens({ record }));
    if (!restored && !(await opens(setup))) await this.open(FIRST_GAME);
    this.#view.reportLoss(restored);
  }

  /** @param {Reply} reply */
  #receive({ id, scene, refusal, record }) {
    const draw = async () => {
      if (id !== this.#kept.id) return;
      if (scene.version >= (this.shown?.version ?? 0)) {
        this.#keep({ record });
        await this.#view.draw(scene, this.shown, id);
        this.shown = scene;
      }
      this.#view.complain(refusal);
      this.#letAgentMove();
    };
    this.#drawing = this.#drawing.then(draw).catch(this.#view.complain);
    return this.#drawing;
  }

  #letAgentMove() {
    const { shown } = this;
    if (shown?.players[shown.turn ?? -1]?.person !== false) return;
    this.#once(`think ${shown.version}`, async () => {
      // A reply that comes at once is hard to follow.
      await pause(paced(shown.board.kind === "dominoes" ? 750 : 350));
      if (this.shown?.version === shown.version) await this.#receive(await this.#ask("/think", {}));
    });
  }
}
