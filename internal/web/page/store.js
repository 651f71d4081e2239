// The folder and the verdict on each file, kept up to date.
import { ask } from "./api.js";

export const store = {
  /** @type {Folder} */
  folder: { dir: "", version: 0, files: [] },
  /** @type {Map<string, Entry>} */
  files: new Map(),
  /** @type {Map<string, Status>} */
  statuses: new Map(),
  checking: true,
  /** Why the server cannot be reached, or "". */
  lost: "",
};

const changes = new EventTarget();

/** @param {"folder" | "statuses"} what @param {() => void} listener @param {AbortSignal} [signal] */
export function onChange(what, listener, signal) {
  changes.addEventListener(what, listener, { signal });
}

let statusesDue = 0;

/** However fast verdicts come, the page is redrawn a few times a second. */
function announceStatuses() {
  if (statusesDue) return;
  statusesDue = setTimeout(() => {
    statusesDue = 0;
    changes.dispatchEvent(new Event("statuses"));
  }, 30 + store.files.size / 20);
}

let checks = new AbortController();

/** @type {Set<string>} the files whose check the user has cancelled since the last change */
const skipped = new Set();

/** Ends the checks, which include every test, until the next change. */
export const stopChecking = () => checks.abort();

/**
 * Leaves a file unchecked until the next change. Otherwise the work that a view has cancelled would go on here.
 * @param {string} path
 */
export function skipCheck(path) {
  skipped.add(path);
  if (store.checking) checkAll();
}

/** A verdict from before a change stays only for a moment, which spares the page a flicker. */
async function checkAll() {
  checks.abort();
  const { signal } = checks = new AbortController(), unconfirmed = new Set(store.statuses.keys()), moment = 1000;
  const forget = () => {
    if (signal === checks.signal) unconfirmed.forEach(path => store.statuses.delete(path));
    announceStatuses();
  };
  store.checking = true;
  setTimeout(forget, moment);
  await ask("statuses", { skip: [...skipped] }, signal, ({ status }) => {
    if (!status) return;
    store.statuses.set(status.path, status);
    unconfirmed.delete(status.path);
    announceStatuses();
  });
  if (signal === checks.signal) store.checking = false;
  forget();
}

/** @param {Folder} folder */
function adopt(folder) {
  store.folder = folder;
  store.files = new Map(folder.files.map(file => [file.path, file]));
  for (const path of store.statuses.keys()) if (!store.files.has(path)) store.statuses.delete(path);
  skipped.clear();
  changes.dispatchEvent(new Event("folder"));
  checkAll();
}

/**
 * Follows the folder until the signal ends.
 * @param {AbortSignal} signal
 */
async function follow(signal) {
  while (!signal.aborted) {
    const { result, errors } = await ask("folder", { after: String(store.lost ? 0 : store.folder.version) }, signal);
    if (signal.aborted) return;
    store.lost = errors?.[0].message ?? "";
    announceStatuses();
    if (result) adopt(result);
    else await new Promise(resolve => setTimeout(resolve, 2000));
  }
}

/** A browser has six connections to a server for all its tabs, so a tab that is out of sight gives its own up. */
export function watch() {
  let watching = new AbortController(), unfinished = false;
  const adapt = () => {
    watching.abort();
    if (document.hidden) {
      unfinished = store.checking && store.folder.version > 0;
      stopChecking();
    } else {
      follow((watching = new AbortController()).signal);
      if (unfinished) checkAll();
    }
  };
  document.addEventListener("visibilitychange", adapt);
  adapt();
}

/** @param {string} path */
export const toneOf = path => store.statuses.get(path)?.state ?? "pending";

/** @param {Kind[]} kinds @param {string} [metamodel] */
export const filesOf = (kinds, metamodel) => store.folder.files.filter(f => kinds.includes(f.kind) && (metamodel === undefined || f.metamodel === metamodel));
