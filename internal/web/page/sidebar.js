// The files of the folder, each with its verdict.
import { baseName, count, dirName, fill, h, icon } from "./dom.js";
import { param, spelled } from "./route.js";
import { onChange, stopChecking, store, toneOf } from "./store.js";
import { themeSwitch } from "./theme.js";
import { arrowKeys, tool } from "./widgets.js";

/** @type {Kind[]} */
const kindOrder = ["metamodel", "constraints", "rules", "transformation", "tests", "model", "diagram"];
const mostInFolder = 40, mostFolders = 200;

/** @param {Entry} file */
function fileRow({ path, kind }) {
  const status = store.statuses.get(path), tone = toneOf(path), current = path === param("file");
  return h("li", "", h("a", { class: `row ${tone}`, href: "#" + spelled({ file: path }), title: status && `${path}: ${status.summary}`, "aria-current": current && "page", tabindex: -1, "data-key": path },
    icon(kind), h("span", "grow", baseName(path)), status?.count ? h("span", `badge ${tone}`, status.count) : icon(tone), h("span", "unseen", status?.summary)));
}

export function sidebar() {
  const /** @type {Map<string, boolean>} */ opened = new Map(), /** @type {Map<string, number>} */ lengths = new Map();
  const filter = h("input", { type: "search", id: "filter", placeholder: "Go to a file", "aria-label": "Go to a file", autocomplete: "off", spellcheck: "false" });
  const tree = arrowKeys(h("div", "tree scroll"), "a, summary, button"), pulse = h("span", { class: "pulse grow", role: "status" }), name = h("span", "muted");
  const stop = tool("stop", "Stop checking", stopChecking);
  /**
   * Shows the first of some items, and the current file in any case.
   * @template T
   * @param {string} key
   * @param {T[]} items
   * @param {number} size
   * @param {(item: T) => boolean} isCurrent
   * @param {(item: T) => Node} render
   */
  const some = (key, items, size, isCurrent, render) => {
    const length = lengths.get(key) ?? size, onclick = () => { lengths.set(key, length + 5 * size); show(); };
    return [items.filter((item, i) => i < length || isCurrent(item)).map(render),
      items.length > length && h("li", "", h("button", { class: "row muted", tabindex: -1, "data-key": `more ${key}`, onclick }, `and ${count(items.length - length, "other")}`))];
  };
  /** @param {string} dir @param {Entry[]} files @param {boolean} roomy */
  const group = (dir, files, roomy) => {
    const open = !dir || !!filter.value || (opened.get(dir) ?? (roomy && files.length <= 16 || dir === dirName(param("file"))));
    const faults = files.filter(f => toneOf(f.path) === "error").length, sorted = () => files.sort((a, b) => kindOrder.indexOf(a.kind) - kindOrder.indexOf(b.kind));
    return h("li", "", dir && h("button", { class: "row dir", "aria-expanded": String(open), tabindex: -1, title: dir, "data-key": dir + "/", onclick: () => { opened.set(dir, !open); show(); } },
      icon("next"), h("span", "grow", dir), !open && h("span", `badge ${faults ? "error" : ""}`, faults || files.length)),
    open && h("ul", dir ? "nested" : "", some(dir + "/", sorted(), mostInFolder, f => f.path === param("file"), fileRow)));
  };
  const show = () => {
    const words = filter.value.toLowerCase().split(/\s+/), /** @type {Map<string, Entry[]>} */ groups = new Map([["", []]]);
    for (const file of store.folder.files.filter(f => words.every(word => f.path.toLowerCase().includes(word)))) {
      groups.get(dirName(file.path))?.push(file) ?? groups.set(dirName(file.path), [file]);
    }
    fill(tree, h("ul", "", some("", [...groups], mostFolders, ([dir]) => dir === dirName(param("file")), ([dir, files]) => group(dir, files, groups.size <= 20))),
      filter.value && groups.size === 1 && !groups.get("")?.length && h("p", "muted nothing", "No file has such a name."));
    (tree.querySelector("[aria-current]") ?? tree.querySelector("a, button"))?.setAttribute("tabindex", "0");
    name.title = store.folder.dir;
    fill(name, baseName(store.folder.dir));
    stop.hidden = !store.checking;
    pulse.dataset.state = store.lost ? "lost" : store.checking ? "checking" : "watching";
    fill(pulse, store.lost ? "Disconnected" : store.checking ? "Checking…" : `Watching ${count(store.files.size, "file")}`);
  };
  filter.addEventListener("input", show);
  filter.addEventListener("keydown", event => {
    const first = tree.querySelector("a");
    if (event.key === "Enter") { first?.click(); filter.value = ""; show(); }
    else if (event.key === "ArrowDown") first?.focus();
    else return;
    event.preventDefault();
  });
  onChange("statuses", show);
  onChange("folder", show);
  addEventListener("hashchange", () => { opened.delete(dirName(param("file"))); show(); tree.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" }); });
  return h("nav", { class: "sidebar", "aria-label": "Files" },
    h("a", { class: "brand", href: "#", title: "Overview" }, h("span", "logo", icon("logo")), h("span", "grow", h("strong", "", "modelsmith"), name)),
    h("div", "field-with-icon", icon("search"), filter, h("kbd", "", "/")), tree, h("footer", "", pulse, stop, themeSwitch()));
}
