// What the judge finds in one game. The server goes through it backward, as `parlour annotate` does.

/** @import { Judgement, Progress } from "./analysis-types.js" */
/** @import { OpenFile } from "./open-file.js" */

export class Review {
  /** From the last position to the first, as far as it has come. @type {Judgement[]} */
  judgements = [];
  isFinished = false;
  /** What a reader must know before trusting the values, or nothing. */
  qualifications = "";
  /** Why the judge gave up. @type {unknown} */
  failure = null;
  #ask;

  /** @param {OpenFile} file @param {number} number @param {string | null} agent */
  constructor(file, number, agent) {
    this.agent = agent;
    /** @param {AbortSignal} signal @returns {Promise<Progress>} */
    this.#ask = (signal) => file.ask(`${number}/review`, { agent, known: this.judgements.length }, signal);
  }

  /** @param {number} ply */
  at(ply) {
    return this.judgements[(this.judgements[0]?.ply ?? 0) - ply];
  }

  /** Works until it is finished, it fails or `signal` aborts it. @param {AbortSignal} signal @param {() => void} onProgress */
  async resume(signal, onProgress) {
    this.failure = null;
    while (!this.isFinished && !this.failure) {
      try {
        const { known, judgements, mistakes, qualifications } = await this.#ask(signal);
        this.judgements.splice(known, Infinity, ...judgements);
        this.isFinished = mistakes !== null;
        this.qualifications = qualifications;
      } catch (problem) {
        if (signal.aborted) return;
        this.failure = problem;
      }
      onProgress();
    }
  }
}
