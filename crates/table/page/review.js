// What the judge finds in one game. The server goes through it backward, as `parlour annotate` does.

/** @import { OpenFile } from "./open-file.js" */
/** @import { Judgement, Progress } from "./analysis-types.js" */

export class Review {
  /** From the last position to the first, as far as it has come. @type {Judgement[]} */
  judgements = [];
  /** Once it is finished, the annotated game. @type {Progress["file"]} */
  annotated = null;
  #ask;

  /** @param {OpenFile} file @param {number} number @param {string | null} agent */
  constructor(file, number, agent) {
    /** @param {AbortSignal} signal @returns {Promise<Progress>} */
    this.#ask = (signal) => file.ask(`${number}/review`, { agent, known: this.judgements.length }, signal);
  }

  /** @param {number} ply */
  at(ply) {
    return this.judgements[(this.judgements[0]?.ply ?? 0) - ply];
  }

  /** Works until it is finished or `signal` aborts it. @param {AbortSignal} signal @param {() => void} onProgress */
  async resume(signal, onProgress) {
    while (!this.annotated) {
      const { known, judgements, file } = await this.#ask(signal);
      this.judgements.splice(known, Infinity, ...judgements);
      this.annotated = file;
      onProgress();
    }
  }
}
