// The first page: how the folder stands.
import { hostOf } from "./api.js";
import { baseName, count, dirName, fill, h, icon } from "./dom.js";
import { thumbnail } from "./picture.js";
import { spelled } from "./route.js";
import { filesOf, onChange, store, toneOf } from "./store.js";
import { banner, emptyState, paged, problems, section, stat, unlessPressed } from "./widgets.js";

/** @param {Kind[]} kinds @param {string} noun @param {string} sound */
function tally(kinds, noun, sound) {
  const files = filesOf(kinds), tones = files.map(f => toneOf(f.path)), faults = tones.filter(tone => tone === "error").length;
  const told = faults ? `${faults} with problems` : files.length ? `${tones.filter(tone => tone === "ok").length} ${sound}` : "none in this folder";
  return stat(count(files.length, noun), [files.length > 0 && icon(faults ? "error" : tones.includes("pending") ? "pending" : "ok"), told]);
}

function troubles() {
  const faulty = [...store.statuses.values()].filter(s => s.count > 0).sort((a, b) => a.state.localeCompare(b.state) || a.path.localeCompare(b.path));
  if (faulty.length === 0) return store.statuses.size < store.files.size ? banner("pending", store.checking ? "Checking the files…" : "Some files are not checked") : banner("ok", "No problems", "Save a file in your editor, and this page follows.");
  return section("Problems", count(faulty.length, "file"), paged("troubles", faulty, s => h("li", "card",
    h("a", { class: "caption", href: "#" + spelled({ file: s.path }), "data-key": s.path }, icon(store.files.get(s.path)?.kind ?? "model"), h("strong", "grow", s.path), h("span", "muted", s.summary)),
    problems(s.problems?.slice(0, 2).map(d => ({ ...d, notes: undefined, position: d.position && { ...d.position, excerpt: undefined } })), s.state === "error" ? "error" : "warning")), 5));
}

/** @param {AbortSignal} signal */
export function overview(signal) {
  const stats = h("div", "stats"), faults = h("div"), cards = h("div");
  let drawn = "";
  const /** @type {Map<string, HTMLElement>} */ summaries = new Map();
  /** @param {Entry} file */
  const card = ({ path }) => {
    const summary = h("span", "muted", store.statuses.get(path)?.summary);
    summaries.set(path, summary);
    return h("li", "", h("a", { class: "card exhibit", href: "#" + spelled({ file: path }), "data-key": `card ${path}` }, thumbnail(() => hostOf("draw", { mm: path }, signal).figure(1)),
      h("span", "caption lines", h("span", "", h("span", "muted", dirName(path) && dirName(path) + "/"), h("strong", "", baseName(path))), summary)));
  };
  const show = () => {
    const tested = new Set(store.folder.files.filter(f => f.kind !== "metamodel" && f.kind !== "constraints").map(f => f.metamodel));
    const metamodels = filesOf(["metamodel"]).sort((a, b) => Number(tested.has(b.path)) - Number(tested.has(a.path)));
    fill(stats, tally(["metamodel"], "metamodel", "well formed"), tally(["constraints"], "OCL file", "compile"), tally(["model", "diagram"], "model", "valid"), tally(["tests"], "test file", "pass"));
    fill(faults, troubles());
    if (drawn !== (drawn = JSON.stringify(metamodels))) fill(cards, metamodels.length > 0 && section("Metamodels", "", paged("gallery", metamodels, card, 24)));
    summaries.forEach((summary, path) => fill(summary, store.statuses.get(path)?.summary));
  };
  onChange("statuses", unlessPressed(faults, show), signal);
  show();
  if (store.files.size === 0) {
    return emptyState("folder", "There is nothing to show yet", "Save a metamodel here, as .ecore, .uml or .cd. It appears at once, with its OCL, models and tests.");
  }
  return h("div", "page scroll", store.folder.truncated && banner("warning", "This folder is too large to watch whole", "Some files are left out. Serve a folder further down."), stats, faults, cards);
}
