// The file that is open under Analyse. The server reads it once, and is sent it again if it has dropped it.

import { ask, Refusal } from "./api.js";
import { recall, remember } from "./memory.js";

/** The largest file that the tab keeps through a reload, within the browser's limit. */
const MAX_KEPT_BYTES = 1 << 20;
const MAX_BYTES = 32 << 20;

export class OpenFile {
  #id;
  #contents;

  /** @param {string} id @param {Blob | null} contents */
  constructor(id, contents) {
    this.#id = id;
    this.#contents = contents;
  }

  /** @param {Blob} file @param {AbortSignal} signal */
  static async read(file, signal) {
    if (file.size > MAX_BYTES) throw new Error("the file is over the limit of 32 MiB; gzip it, or split it");
    // A copy can still be sent when the file has changed on the disk.
    const bytes = new Uint8Array(await file.arrayBuffer());
    const opened = new OpenFile("", new Blob([bytes]));
    await opened.#send(signal);
    const isSmall = bytes.length <= MAX_KEPT_BYTES;
    remember("file", isSmall ? btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")) : null);
    return opened;
  }

  /** The file that was open before a reload. */
  static recalled() {
    const [id, kept] = [recall("file-id", ""), recall("file", "")];
    const contents = kept ? new Blob([Uint8Array.from(atob(kept), (byte) => byte.charCodeAt(0))]) : null;
    return id ? new OpenFile(id, contents) : null;
  }

  /** @param {AbortSignal} signal */
  async #send(signal) {
    if (!this.#contents) throw new Error("the server no longer has the file; open it again");
    ({ id: this.#id } = await ask("files", this.#contents, signal));
    remember("file-id", this.#id);
  }

  /** @template T @param {string} path @param {unknown} body @param {AbortSignal} signal @returns {Promise<T>} */
  async ask(path, body, signal) {
    try {
      return await ask(`files/${this.#id}/${path}`, body, signal);
    } catch (problem) {
      if (!(problem instanceof Refusal && problem.status === 404)) throw problem;
      await this.#send(signal);
      return ask(`files/${this.#id}/${path}`, body, signal);
    }
  }
}
