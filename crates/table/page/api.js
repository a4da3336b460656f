// Requests to the server that sent the page.

import { fill, part, pause } from "./dom.js";

const MAX_WAIT_MS = 2000;
/** The requests that have failed and are being sent again. @type {Set<symbol>} */
const failing = new Set();

/** The server's answer that it will not do what was asked. */
export class Refusal extends Error {
  /** @param {number} status @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** @param {string} path @param {RequestInit} options */
async function send(path, options) {
  const response = await fetch(`/api/${path}`, options);
  if (response.ok) return response.json();
  const { error } = await response.json().catch(() => ({}));
  throw new Refusal(response.status, error ?? `the server answered with the status ${response.status}`);
}

/**
 * Sends a file as it is and anything else as JSON. With no body it is a GET. A request that fails for a
 * passing reason is sent again until it is answered or `signal` aborts it.
 * @template T @param {string} path @param {unknown} [body] @param {AbortSignal} [signal] @returns {Promise<T>}
 */
export async function ask(path, body, signal) {
  const posted =
    body === undefined ? {} : { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body) };
  const request = Symbol();
  // If only the answer was lost, the server knows the request by its key and does not act twice.
  const headers = body ? { "Idempotency-Key": crypto.randomUUID() } : undefined;
  try {
    for (let wait = 250; ; wait = Math.min(2 * wait, MAX_WAIT_MS)) {
      try {
        return await send(path, { ...posted, headers, signal });
      } catch (problem) {
        const status = problem instanceof Refusal ? problem.status : 0;
        if (signal?.aborted || (status && status < 500 && status !== 408)) throw problem;
        const cause = status ? sentence(problem) : "The server does not answer. Has it been stopped?";
        fill(part("offline"), `${cause} Trying again…`);
        failing.add(request);
      }
      await pause(wait);
    }
  } finally {
    if (failing.delete(request) && !failing.size) fill(part("offline"));
  }
}

/** Returns a function that aborts the signal that it last gave, and gives a new one. The server then stops that work. */
export function latestOnly() {
  let controller = new AbortController();
  return () => {
    controller.abort();
    controller = new AbortController();
    return controller.signal;
  };
}

/** An error or a refusal as a sentence. @param {unknown} problem */
export function sentence(problem) {
  const text = (problem instanceof Error ? problem.message : String(problem)).replaceAll("`", "");
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.?]$/.test(text) ? "" : ".");
}
