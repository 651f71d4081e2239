// The workbench: the files at the side, and one of them in its tabs.
import { baseName, capital, dirName, fill, h, icon } from "./dom.js";
import { overview } from "./overview.js";
import { address, amended, links, param, spelled } from "./route.js";
import { sidebar } from "./sidebar.js";
import { filesOf, onChange, store, watch } from "./store.js";
import { tabViews, tabsOf } from "./tabs.js";
import { banner, commandLine, emptyState, loadingState, pill, tool } from "./widgets.js";

links.toSource = ({ file, line }) => {
  const path = file.replaceAll("\\", "/");
  return store.files.has(path) ? "#" + spelled({ file: path, tab: "source", line: String(line) }) : undefined;
};

/**
 * Returns the metamodel and the OCL of a file, as the folder suggests unless the address says otherwise.
 * @param {Entry} file
 */
function subjectOf(file) {
  const mm = param("mm") || (file.metamodel ?? ""), flipped = address().getAll("flip");
  const ocl = filesOf(["constraints"], mm).filter(f => !f.optional !== flipped.includes(f.path)).map(f => f.path);
  return { mm, ocl, model: file.kind === "metamodel" ? undefined : file.path };
}

/**
 * Shows what a file is read with, and lets the user change that.
 * @param {Entry} file
 * @param {Scene["subject"]} subject
 */
function companions(file, { mm, ocl }) {
  const flipped = address().getAll("flip"), near = (/** @type {Entry} */ f) => Number(dirName(f.path) === dirName(mm));
  const choices = filesOf(["metamodel"]).sort((a, b) => near(b) - near(a)).filter((f, i) => i < 200 || f.path === mm);
  const select = h("select", { "aria-label": "Metamodel", "data-key": "mm", onchange: () => location.hash = amended({ mm: select.value, flip: undefined, part: undefined, around: undefined }) },
    choices.map(f => h("option", { value: f.path, selected: f.path === mm }, near(f) ? baseName(f.path) : f.path)));
  const chips = filesOf(["constraints"], mm).map(({ path }) => h("button", {
    class: "chip", "aria-pressed": String(ocl.includes(path)), title: `${path} is ${ocl.includes(path) ? "in force" : "left out"}`, "data-key": `ocl ${path}`,
    onclick: () => location.hash = amended({ flip: flipped.includes(path) ? flipped.filter(other => other !== path) : [...flipped, path] }),
  }, icon(ocl.includes(path) ? "done" : "plus"), baseName(path)));
  return h("div", "companions", file.kind !== "metamodel" && choices.length > 0 && [h("span", "muted", "of"), select], chips.length > 0 && [h("span", "muted", "with"), chips]);
}

const verdict = h("span", "verdict"), heading = h("header", "heading"), content = h("div", { class: "content", id: "content", tabindex: -1 });
const footer = h("footer", "equivalent"), outage = h("div", "outage");
let visit = new AbortController(), shownAs = "";

/** @param {boolean} open */
function drawer(open) {
  document.body.classList.toggle("drawer", open);
  if (open) document.getElementById("filter")?.focus();
}

/** @param {string} dir @param {string} name @param {Child[]} rest */
function showHeading(dir, name, ...rest) {
  document.title = `${name} · modelsmith`;
  fill(heading, h("div", "title", tool("menu", "Files", () => drawer(true)), h("h1", "", dir && h("span", "muted", dir + "/"), name), verdict), rest);
}

function showVerdict() {
  const status = store.statuses.get(param("file")), usual = !param("mm") && !param("flip");
  fill(verdict, status && usual && pill(status.state, status.summary));
  fill(outage, store.lost && banner("error", "Disconnected", store.lost));
}

/** @param {Entry} file @param {AbortSignal} signal */
function showFile(file, signal) {
  const names = tabsOf[file.kind], current = names.includes(param("tab")) ? param("tab") : names[0], subject = subjectOf(file);
  const kept = { file: file.path, mm: param("mm") || undefined, flip: address().getAll("flip") };
  const tabs = names.map(tab => h("a", { href: "#" + spelled({ ...kept, tab }), "aria-current": tab === current && "page", "data-key": `tab ${tab}` }, capital(tab)));
  showHeading(dirName(file.path), baseName(file.path), h("div", "bar", h("nav", { class: "tabs", "aria-label": "Views" }, tabs),
    current !== "source" && current !== "tests" && companions(file, subject)));
  fill(content, tabViews[current]({ file, subject, signal, showCommand: command => signal.aborted || fill(footer, commandLine(command)) }));
}

/** What a change of the folder must leave alone for the page to stay. */
function identity() {
  const file = store.files.get(param("file"));
  return JSON.stringify(file ? [file.kind, subjectOf(file), filesOf(["constraints"], subjectOf(file).mm).map(f => f.path), filesOf(["metamodel"]).length] : store.files.size > 0);
}

function show() {
  visit.abort();
  const { signal } = visit = new AbortController(), path = param("file"), file = store.files.get(path);
  shownAs = identity();
  fill(footer);
  if (file) {
    showFile(file, signal);
  } else if (path) {
    showHeading(dirName(path), baseName(path));
    fill(content, emptyState("blocked", "This file is not in the folder", "It shows here as soon as it is saved.", h("a", { class: "button", href: "#" }, "Go to the overview")));
  } else {
    showHeading("", baseName(store.folder.dir), h("p", "muted subtitle", `Commands are for the folder ${store.folder.dir}`));
    fill(content, overview(signal));
  }
  showVerdict();
}

document.body.append(h("button", { class: "button skip", onclick: () => content.focus() }, "Skip to the content"), sidebar(),
  h("div", { class: "scrim", onclick: () => drawer(false) }), h("main", "main", outage, heading, content, footer));
fill(content, loadingState("Reading the folder"));
addEventListener("hashchange", () => {
  drawer(false);
  if (store.folder.version) show();
  const focused = document.activeElement;
  if (!(focused instanceof HTMLElement && focused.offsetParent)) content.focus({ preventScroll: true }); // it was in what has gone
});
addEventListener("click", event => event.target instanceof Element && event.target.closest(".sidebar a") && drawer(false));
addEventListener("keydown", event => {
  const typing = event.target instanceof Element && event.target.matches("input, textarea, select");
  if (event.key === "Escape") drawer(false);
  if (event.key === "/" && !typing || event.key === "k" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    drawer(true);
  }
});
onChange("folder", () => identity() !== shownAs && show());
onChange("statuses", showVerdict);
watch();
