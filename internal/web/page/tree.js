// Folders and files as nested lists, of which only those that are open exist.
import { baseName, count, dirName, h, icon } from "./dom.js";
import { param, spelled } from "./route.js";
import { store, toneOf } from "./store.js";

/** @typedef {{path: string, dirs: Branch[], files: Entry[], total: number, faults: number}} Branch */

/** @type {Kind[]} */
const kindOrder = ["metamodel", "constraints", "rules", "transformation", "tests", "model", "diagram"];

/** @param {Entry[]} files */
function branchesOf(files) {
  /** @type {Map<string, Branch>} */
  const all = new Map();
  /** @param {string} path @returns {Branch} */
  const branch = path => {
    const known = all.get(path), made = known ?? { path, dirs: [], files: [], total: 0, faults: 0 };
    if (!known && all.set(path, made) && path) branch(dirName(path)).dirs.push(made);
    return made;
  };
  for (const file of files) {
    branch(dirName(file.path)).files.push(file);
    for (let dir = dirName(file.path); dir; dir = dirName(dir)) {
      branch(dir).total++;
      branch(dir).faults += Number(toneOf(file.path) === "error");
    }
  }
  return branch("");
}

/** @param {Entry} file */
function fileRow({ path, kind }) {
  const status = store.statuses.get(path), tone = toneOf(path), current = path === param("file");
  return h("li", "", h("a", { class: "row", href: "#" + spelled({ file: path }), title: status && `${path}: ${status.summary}`, "aria-current": current && "page", tabindex: -1, "data-key": path },
    icon(kind), h("span", "grow", baseName(path)), status?.count ? h("span", `badge ${tone}`, status.count) : icon(tone), h("span", "unseen", status?.summary)));
}

export class Tree {
  /** @param {() => void} redraw */
  constructor(redraw) {
    this.redraw = redraw;
    /** @type {Map<string, boolean>} the folders that the user has opened or closed */
    this.opened = new Map();
    /** @type {Map<string, number>} the lists that the user has made longer */
    this.lengths = new Map();
  }

  /**
   * Opens the folders above a file.
   * @param {string} path
   */
  reveal(path) {
    for (let dir = dirName(path); dir; dir = dirName(dir)) this.opened.set(dir, true);
  }

  /** @param {Entry[]} files @param {boolean} sought they are the hits of a search, and so all to be seen */
  list(files, sought) {
    const few = files.length <= 150;
    return this.contents(branchesOf(files), branch => sought || (this.opened.get(branch.path) ?? (few && branch.total <= 16)));
  }

  /** @param {Branch} branch @param {(branch: Branch) => boolean} isOpen @returns {HTMLElement} */
  contents({ path, dirs, files }, isOpen) {
    const length = this.lengths.get(path) ?? 50, current = param("file") + "/";
    const items = [...files.sort((a, b) => kindOrder.indexOf(a.kind) - kindOrder.indexOf(b.kind)), ...dirs];
    const shown = items.filter((item, i) => i < length || current.startsWith(item.path + "/"));
    const onclick = () => { this.lengths.set(path, length + 250); this.redraw(); };
    return h("ul", "", shown.map(item => "kind" in item ? fileRow(item) : this.folder(item, isOpen)),
      shown.length < items.length && h("li", "", h("button", { class: "row muted", tabindex: -1, "data-key": `more ${path}`, onclick }, `and ${count(items.length - shown.length, "other")}`)));
  }

  /**
   * A folder that holds only another shares its row.
   * @param {Branch} outer
   * @param {(branch: Branch) => boolean} isOpen
   */
  folder(outer, isOpen) {
    let branch = outer;
    while (branch.files.length === 0 && branch.dirs.length === 1) branch = branch.dirs[0];
    const { path, total, faults } = branch, open = isOpen(branch), onclick = () => { this.opened.set(path, !open); this.redraw(); };
    return h("li", "", h("button", { class: "row dir", "aria-expanded": String(open), tabindex: -1, title: path, "data-key": path + "/", onclick },
      icon("next"), h("span", "grow", baseName(outer.path) + path.slice(outer.path.length)), !open && h("span", `badge ${faults ? "error" : ""}`, faults || total)),
    open && this.contents(branch, isOpen));
  }
}
