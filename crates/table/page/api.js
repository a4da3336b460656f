// Requests to the server that sent the page.

/**
 * Sends a file as it is and anything else as JSON. With no body it is a GET.
 * @template T @param {string} path @param {unknown} [body] @returns {Promise<T>}
 */
export async function ask(path, body) {
  const options =
    body === undefined ? {} : { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body) };
  const response = await fetch(`/api/${path}`, options).catch(() => {
    throw new Error("The server does not answer. Is `parlour serve` still running?");
  });
  const reply = await response.json();
  if (!response.ok) throw new Error(reply.error);
  return reply;
}

/** An error or a refusal as a sentence. @param {unknown} problem */
export function sentence(problem) {
  const text = (problem instanceof Error ? problem.message : String(problem)).replaceAll("`", "");
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.?]$/.test(text) ? "" : ".");
}
