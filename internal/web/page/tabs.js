// The tabs of each kind of file.
import { consistencyTab } from "./consistency.js";
import { consoleTab } from "./console.js";
import { diagramTab } from "./diagram.js";
import { dirName, fill, h } from "./dom.js";
import { findingsView } from "./findings.js";
import { Live } from "./live.js";
import { amended, param } from "./route.js";
import { searchTab } from "./search.js";
import { scrollToTarget, sourceListing } from "./source.js";
import { filesOf, onChange, skipCheck, store } from "./store.js";
import { coverageView } from "./suite.js";
import { endedView, testsView } from "./tests.js";
import { emptyState, loadingState, problem, problems } from "./widgets.js";

/** @param {string} path */
function problemsIn(path) {
  const /** @type {Map<string, {d: Diagnostic, tone: Tone}>} */ distinct = new Map();
  for (const status of store.statuses.values()) {
    for (const d of status.problems ?? []) {
      if ((d.position?.file.replaceAll("\\", "/") ?? status.path) === path) distinct.set(`${d.position?.line} ${d.message}`, { d, tone: status.state === "error" ? "error" : "warning" });
    }
  }
  return [...distinct.values()];
}

/** @param {Scene} scene */
function sourceTab(scene) {
  const { path } = scene.file;
  let known = "", arrived = false;
  /** @type {Live<{text: string}>} */
  const live = new Live(scene, "source", ({ text }) => {
    const all = problemsIn(path), remarks = all.flatMap(({ d, tone }) => d.position ? [{ line: d.position.line, tone, remark: h("ul", "problems", problem({ ...d, position: undefined }, tone)) }] : []);
    known = JSON.stringify(all);
    return h("div", { class: "scroll paper", tabindex: 0, "data-key": "source" }, problems(all.filter(({ d }) => !d.position).map(({ d }) => d)),
      sourceListing(text, remarks, Number(param("line")) || (remarks[0]?.line ?? 0)));
  });
  live.drawn = () => {
    if (!arrived) scrollToTarget(live.element);
    arrived = true;
  };
  onChange("statuses", () => {
    if (JSON.stringify(problemsIn(path)) === known) return;
    live.shown = "";
    live.ask({ file: path });
  }, scene.signal);
  return live.ask({ file: path });
}

/** @param {Scene} scene */
function lintTab(scene) {
  const style = h("input", { type: "checkbox", checked: !!param("style"), "data-key": "style", onchange: () => location.hash = amended({ style: style.checked ? "yes" : undefined }) });
  return h("div", "page scroll", h("label", "check", style, "Also check design, practice, naming and size"),
    new Live(scene, "lint", findingsView).ask({ ...scene.subject, enable: param("style") ? "style" : undefined }));
}

/**
 * Returns the models of a metamodel, with a folder in place of its files where it holds no others.
 * @param {string} metamodel
 */
function suiteOf(metamodel) {
  const counts = (/** @type {Entry} */ f) => f.metamodel === metamodel && (f.kind === "model" || f.kind === "diagram" && store.statuses.get(f.path)?.state !== "partial");
  const mixed = new Set([""]);
  for (const file of store.folder.files.filter(f => !counts(f))) {
    for (let dir = dirName(file.path); !mixed.has(dir); dir = dirName(dir)) mixed.add(dir);
  }
  const outermost = (/** @type {string} */ path) => {
    while (!mixed.has(dirName(path))) path = dirName(path);
    return path;
  };
  return [...new Set(filesOf(["model", "diagram"], metamodel).filter(counts).map(f => outermost(f.path)))];
}

/** @param {Scene} scene */
function coverageTab(scene) {
  const live = new Live(scene, "coverage", coverageView);
  let asked = "";
  const update = () => {
    // Whether a diagram is a model or a sketch is known only from its verdict.
    if (store.checking && filesOf(["diagram"], scene.subject.mm).some(f => !store.statuses.has(f.path))) return;
    const model = suiteOf(scene.subject.mm);
    if (asked === (asked = JSON.stringify(model))) return;
    if (model.length) live.ask({ ...scene.subject, model });
    else live.cancel(emptyState("model", "This folder has no model of it", "Save some here, and their coverage appears.", h("a", { class: "button", href: amended({ tab: "generate" }) }, "Generate models")));
  };
  fill(live.element, loadingState());
  onChange("statuses", update, scene.signal);
  update();
  return h("div", "page scroll", live.element);
}

/** @param {Scene} scene */
function testsTab(scene) {
  const live = new Live(scene, "test", testsView), usual = live.watcher;
  const /** @type {Map<string, Ended>} */ ended = new Map();
  live.watcher = event => {
    usual(event);
    if (!event) ended.clear();
    if (!event?.ended) return;
    for (const test of event.ended) ended.set(test.name, test);
    const tests = [...ended.values()];
    fill(live.told, `So far ${tests.filter(test => test.status === "passed").length} of ${tests.length} passed`);
    live.preview(endedView(tests));
  };
  live.cancelled = () => skipCheck(scene.file.path);
  return live.ask({ file: scene.file.path });
}

/** @type {Record<string, (scene: Scene) => Node>} */
export const tabViews = {
  diagram: diagramTab,
  generate: scene => searchTab(scene, "generate"),
  find: scene => searchTab(scene, "find"),
  coverage: coverageTab,
  lint: lintTab,
  console: consoleTab,
  consistency: consistencyTab,
  tests: testsTab,
  source: sourceTab,
};

/** @type {Record<Kind, string[]>} */
export const tabsOf = {
  metamodel: ["diagram", "generate", "find", "coverage", "lint", "source"],
  model: ["diagram", "console", "consistency", "source"],
  diagram: ["consistency", "diagram", "console", "source"],
  tests: ["tests", "source"],
  constraints: ["source"],
  rules: ["source"],
  transformation: ["source"],
};
