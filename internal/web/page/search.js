// Generate and Find: one form of bounds, a search that can be cancelled, and what came of it.
import { ask } from "./api.js";
import { capital, fill, h, icon } from "./dom.js";
import { Figure } from "./figure.js";
import { Live } from "./live.js";
import { refusalView } from "./refusal.js";
import { note, param } from "./route.js";
import { filesOf } from "./store.js";
import { suiteView } from "./suite.js";
import { banner, folded, loadingState } from "./widgets.js";

/** @param {string} name @param {string} label @param {string} placeholder @param {string} [list] */
function field(name, label, placeholder, list) {
  return h("label", `field for-${name}`, h("span", "", label), h("input", { name, placeholder, list, value: param(name), autocomplete: "off", spellcheck: "false", "data-key": name }));
}

/** @param {Scene} scene @param {boolean} many @param {Outline | undefined} outline */
function boundFields(scene, many, outline) {
  const classes = outline?.classes.slice(0, 1000) ?? [], seeds = filesOf(["model", "diagram"], scene.subject.mm).slice(0, 500);
  return {
    main: [many && field("models", "Models", "10"), field("size", "Objects", many ? "20..40" : "smallest"), field("count", "Counts", `${classes[1]?.name ?? "Class"}=2..5`, "counts"),
      field("where", "Where", "An OCL condition on the root")],
    more: h("details", { class: "further", open: ["seed", "root", "roots", "from", "timeout", "plain"].some(param) }, h("summary", "", "More bounds"), h("div", "fields",
      field("seed", "Seed", "1"), field("root", "Root classes", "automatic", "classes"), field("roots", "Roots", "fewest"), field("timeout", "Time limit", "such as 30s"),
      h("label", "field for-from", h("span", "", "Complete a model"), h("select", { name: "from" }, h("option", { value: "" }, "None"),
        seeds.map(({ path }) => h("option", { value: path, selected: path === param("from") }, path)))),
      outline?.spatial && h("label", "check", h("input", { type: "checkbox", name: "plain", value: "yes", checked: !!param("plain") }), "Also models that have no layout"),
      h("datalist", { id: "classes" }, classes.map(c => h("option", { value: c.name }))), h("datalist", { id: "counts" }, classes.map(c => h("option", { value: c.name + "=" }))))),
  };
}

/** @param {HTMLFormElement} form @param {boolean} spatial @returns {Query} */
function boundsOf(form, spatial) {
  const given = Object.fromEntries([...new FormData(form)].map(([key, value]) => [key, String(value).trim() || undefined]));
  note({ plain: undefined, ...given });
  const list = (/** @type {string | undefined} */ text) => text?.replace(/\s*(=|\.\.)\s*/g, "$1").split(/[\s,]+/).filter(Boolean);
  return { ...given, count: list(given.count), root: list(given.root), plain: undefined, induced: spatial && !given.plain ? "" : undefined };
}

/** @param {Found} found @param {Host} host */
function foundView(found, host) {
  return h("div", "stack",
    banner("ok", `Found ${found.what}`, capital(found.smallness) + ".", h("a", { class: "button", href: host.download, download: true }, icon("download"), "Download as XMI")),
    h("div", "card framed", new Figure({ name: "found", compact: true }).load(host.figure(found.figure))), folded("The model as text", found.sketch));
}

/**
 * Shows the progress of a search, and offers to cancel it.
 * @param {Live<any>} live
 */
function progressOf(live) {
  const bar = h("progress", { "aria-label": "Progress" }), told = h("span", "muted number");
  const element = h("div", "progress", bar, told, live.canceller());
  live.watcher = event => {
    element.hidden = !live.busy;
    if (event?.progress) [bar.value, bar.max] = event.progress;
    else if (!event) bar.removeAttribute("value");
    if (!event || event.progress) fill(told, event?.progress?.map(n => n.toLocaleString("en")).join(" of ") ?? "Searching");
  };
  return element;
}

/** @param {Scene} scene @param {"generate" | "find"} action */
export function searchTab(scene, action) {
  const page = h("div", "page scroll", loadingState());
  /** @type {Live<Refusal | Found | Suite>} */
  const live = new Live(scene, action, (r, host) => r.verdict !== "found" ? refusalView(r) : "gallery" in r ? suiteView(r, host) : foundView(r, host));
  ask("outline", scene.subject, scene.signal).then((/** @type {Answer<Outline>} */ { result }) => {
    if (scene.signal.aborted) return;
    const { main, more } = boundFields(scene, action === "generate", result), start = () => live.ask({ ...scene.subject, ...boundsOf(form, !!result?.spatial) });
    const form = h("form", { class: "card bounds", onsubmit: (/** @type {Event} */ event) => { event.preventDefault(); note({ show: undefined, part: undefined }); start(); } },
      h("div", "fields", main, h("button", { class: "button primary", "data-key": "start" }, icon("play"), capital(action))), more, progressOf(live));
    fill(page, form, start());
  });
  return page;
}
