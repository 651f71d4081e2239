// All that a reload must bring back is in the address, after the #.

export const address = () => new URLSearchParams(location.hash.slice(1));

/** @param {string} key */
export const param = key => address().get(key) ?? "";

/** @param {Query} query @param {URLSearchParams} into where a key that is undefined in the query is removed */
export function spelled(query, into = new URLSearchParams()) {
  for (const [key, values] of Object.entries(query)) {
    into.delete(key);
    for (const value of [values ?? []].flat()) into.append(key, value);
  }
  return into.toString().replaceAll("%2F", "/");
}

/**
 * Returns a link to here, with some things changed.
 * @param {Query} changes
 */
export const amended = changes => "#" + spelled(changes, address());

/**
 * Notes in the address what a view has done by itself.
 * @param {Query} changes
 */
export function note(changes) {
  history.replaceState(null, "", amended(changes));
}

/** Where the source at a position can be seen. The workbench and the report on mutants say so. */
export const links = {
  /** @type {(position: Position) => string | undefined} */
  toSource: () => undefined,
};

/**
 * Gives each position in an event its source line.
 * @param {StreamEvent} event
 */
export function withExcerpts(event) {
  const { excerpts } = event;
  /** @param {any} value */
  const visit = value => {
    if (value === null || typeof value !== "object") return;
    if (value.line && value.file) value.excerpt = excerpts?.[`${value.file}:${value.line}:${value.column}`];
    else Object.values(value).forEach(visit);
  };
  if (excerpts) visit([event.result, event.errors, event.status]);
  return event;
}
