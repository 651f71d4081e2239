// Questions to the server. An answer is lines of JSON, and closing it ends the work behind it.
import { spelled, withExcerpts } from "./route.js";

/** @param {string} action @param {Query} query */
export const urlOf = (action, query) => `api/${action}?${spelled(query)}`;

/**
 * It never fails: what goes wrong is in the errors.
 * @param {string} action @param {Query} query @param {AbortSignal} signal
 * @param {(event: StreamEvent) => void} [each] sees the events on the way
 * @returns {Promise<Answer<any>>}
 */
export async function ask(action, query, signal, each) {
  let message = "The workbench does not answer. Is modelsmith serve still running?";
  try {
    const response = await fetch(urlOf(action, query), { signal });
    if (!response.ok || !response.body) message = await response.text() || response.statusText;
    else for await (const event of eventsOf(response.body)) {
      each?.(event);
      if ("result" in event || event.errors) return event;
    }
  } catch (error) {
    if (!signal.aborted && !(error instanceof TypeError)) throw error; // a TypeError is how the network fails
  }
  return { errors: [{ code: "serve/no-answer", message }] };
}

/** @param {ReadableStream<Uint8Array>} body @returns {AsyncGenerator<StreamEvent>} */
async function* eventsOf(body) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = chunk.value.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? "";
    for (const line of lines) yield withExcerpts(JSON.parse(line));
  }
}

/** @param {string} action @param {Query} query @param {AbortSignal} signal @returns {Host} */
export function hostOf(action, query, signal) {
  return { figure: n => ask(action, { ...query, figure: String(n) }, signal), download: urlOf(action, { ...query, download: "" }) };
}
