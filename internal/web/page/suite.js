// A suite of models: its coverage, what it misses, and a gallery.
import { baseName, capital, count, fill, h, icon, shape } from "./dom.js";
import { Figure } from "./figure.js";
import { thumbnail } from "./picture.js";
import { note, param } from "./route.js";
import { meter, paged, percent, section, stat, tool } from "./widgets.js";

/** @param {number} part @param {number} whole @param {Child} label */
export function dial(part, whole, label) {
  const circle = { cx: 22, cy: 22, r: 18, pathLength: 100 }, share = whole ? 100 * part / whole : 100;
  return h("div", `stat dial ${part === whole ? "full" : ""}`,
    shape("svg", { viewBox: "0 0 44 44", "aria-hidden": "true" }, shape("circle", circle), shape("circle", { ...circle, "stroke-dasharray": `${share} 100` })),
    h("div", "", h("strong", "", percent(part, whole)), h("span", "", label)));
}

/** @param {Suite} suite @param {Host} host */
export const coverageView = (suite, host) => suiteView(suite, { figure: host.figure }, true);

/** @param {Suite} suite @param {Host} host @param {boolean} coverageFirst */
export function suiteView(suite, host, coverageFirst = false) {
  const { coverage, diversity } = suite, criteria = coverage.criteria.filter(c => c.goals > 0);
  const sizes = suite.smallest === suite.largest ? count(suite.largest, "object") : `${suite.smallest} to ${count(suite.largest, "object")}`;
  const download = host.download && h("a", { class: "button", href: host.download, download: true, "data-key": "download" }, icon("download"), "Download the suite");
  const models = section("Models", [suite.gallery.length < suite.models && `The first ${suite.gallery.length}`, download], gallery(suite.gallery.map(e => ({ ...e, remark: count(e.objects, "object") })), host));
  return h("div", "stack",
    h("div", "stats", dial(coverage.covered, coverage.goals, `${coverage.covered} of ${count(coverage.goals, "goal")} met`),
      stat(count(suite.models, "model"), `of ${sizes}`),
      stat(count(diversity.distinct_models, "structure"), diversity.models < suite.models ? `among the first ${diversity.models}` : "that differ in more than values"),
      stat(count(diversity.distinct_shapes, "shape"), `of objects; mean distance ${diversity.mean_distance.toFixed(1)}`)),
    !coverageFirst && models,
    h("div", "columns",
      section("Coverage", "", h("table", "card chart", h("tbody", "", criteria.map(c => h("tr", "", h("th", { scope: "row" }, capital(c.name)),
        h("td", "wide", meter(c.covered, c.goals)), h("td", "number muted", `${c.covered}/${c.goals}`), h("td", "number", percent(c.covered, c.goals))))))),
      section("Missed", count(coverage.goals - coverage.covered, "goal"), missedGoals(criteria, coverage.impossible_classes))),
    coverageFirst && models);
}

/** @param {Criterion[]} criteria @param {string[] | undefined} impossible */
function missedGoals(criteria, impossible) {
  /** @param {string} title @param {string[] | undefined} goals @param {boolean} open */
  const group = (title, goals, open) => goals && h("details", { open }, h("summary", "", h("span", "grow", title), h("span", "badge", goals.length)), paged("goals", goals, goal => h("li", "", goal)));
  const lacking = criteria.filter(c => c.missed);
  return h("div", "card missed", lacking.length === 0 && h("p", "all-met", icon("ok"), "Every goal is met."),
    lacking.map((c, i) => group(capital(c.name), c.missed, i < 3 && (c.missed?.length ?? 0) <= 8)), group("Classes that are ruled out, and set no goals", impossible, false));
}

/** @param {{file: string, remark: string, figure: number}[]} exhibits @param {Host} host */
export function gallery(exhibits, host) {
  const dialog = h("dialog", { class: "lightbox", "aria-label": "Model", onclose: () => note({ show: undefined, part: undefined }) });
  /** @param {number} i */
  const open = i => {
    const at = (i + exhibits.length) % exhibits.length, { file, remark, figure } = exhibits[at];
    /** @param {number} by */
    const turn = by => () => { note({ part: undefined }); open(at + by); };
    note({ show: String(at + 1) });
    fill(dialog, h("header", "", h("h2", "", baseName(file)), h("span", "muted grow", remark), tool("back", "Previous model", turn(-1)),
      h("span", "muted number", `${at + 1} of ${exhibits.length}`), tool("next", "Next model", turn(1)), tool("close", "Close", () => dialog.close())),
    new Figure({ name: baseName(file).replace(/\.\w+$/, "") }).load(host.figure(figure)));
    if (!dialog.open) dialog.showModal();
  };
  dialog.addEventListener("click", event => event.target === dialog && dialog.close());
  if (exhibits[Number(param("show")) - 1]) requestAnimationFrame(() => dialog.isConnected && open(Number(param("show")) - 1));
  return [paged("gallery", exhibits, (e, i) => h("li", "", h("button", { class: "card exhibit", "data-key": `exhibit ${i}`, onclick: () => open(i) },
    thumbnail(() => host.figure(e.figure)), h("span", "caption", h("span", "grow", baseName(e.file)), h("span", "muted", e.remark)))), 12), dialog];
}
