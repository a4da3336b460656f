// The file that is open under Analyse. The server keeps it, with the moves that are tried in its games.

import { ask, Refusal } from "./api.js";

/** @import { Review } from "./review.js" */

const MAX_BYTES = 32 << 20;

export class OpenFile {
  /** The latest review of each game, by its number. @type {Map<number, Review>} */
  reviews = new Map();
  #contents;

  /** @param {string} id @param {Blob | null} contents To send again if the server has lost the file. */
  constructor(id, contents) {
    this.id = id;
    this.#contents = contents;
  }

  /** @param {Blob} file @param {AbortSignal} signal */
  static async read(file, signal) {
    if (file.size > MAX_BYTES) throw new Error("the file is over the limit of 32 MiB; gzip it, or split it");
    // A copy can still be sent when the file has changed on the disk.
    const contents = new Blob([await file.arrayBuffer()]);
    /** @type {{id: string}} */
    const { id } = await ask("files", contents, signal);
    return new OpenFile(id, contents);
  }

  /** @template T @param {string} path @param {unknown} [body] @param {AbortSignal} [signal] @returns {Promise<T>} */
  async ask(path, body, signal) {
    try {
      return await ask(`files/${this.id}/${path}`, body, signal);
    } catch (problem) {
      if (!(problem instanceof Refusal && problem.status === 404 && this.#contents)) throw problem;
      await ask("files", this.#contents, signal);
      return ask(`files/${this.id}/${path}`, body, signal);
    }
  }
}
