// The diagram of a metamodel or a model, with its verdict.
import { ask } from "./api.js";
import { baseName, count, h, icon } from "./dom.js";
import { Figure } from "./figure.js";
import { partIndex, partLink } from "./inspector.js";
import { Live } from "./live.js";
import { amended, param } from "./route.js";
import { skipCheck } from "./store.js";
import { banner, paged, problem, problems } from "./widgets.js";

/** @typedef {{figure: number, around?: string[], depth: number}} Drawn */

/** @param {Validation} validation @param {Figure} figure */
function verdictPanel({ metamodel, model, warnings, parts }, figure) {
  const doubts = problems([...warnings ?? [], ...model?.warnings ?? []], "warning");
  if (!model) return [banner("ok", "It is well formed", `${count(metamodel.classes, "class")}, ${count(metamodel.invariants, "invariant")}`), doubts, partIndex(figure)];
  if (model.valid) return [banner("ok", "It is valid", `${count(model.invariants, "invariant")} ran on ${count(model.objects, "object")}`), doubts, partIndex(figure)];
  const undecided = model.violations.every(v => v.undecided), total = model.violations.length + (model.omitted ?? 0);
  return [
    banner(undecided ? "warning" : "error", undecided ? `${count(total, "invariant")} undecided` : count(total, "violation"), model.omitted ? `These are the first ${model.violations.length}` : ""),
    paged("problems", model.violations, (v, i) => problem({ ...v, notes: undefined, position: v.position && { ...v.position, excerpt: undefined } }, v.undecided ? "warning" : "error",
      parts?.[i] && h("p", "where", "Go to ", partLink(parts[i], figure)))),
    doubts, partIndex(figure),
  ];
}

/** @param {Drawn} drawn @param {boolean} ownNotation @param {Part[]} parts */
function scopeControls({ around, depth }, ownNotation, parts) {
  const name = h("input", { name: "around", list: "parts", placeholder: "Focus on a name", "aria-label": "Show only what is near", value: around?.[0], autocomplete: "off", "data-key": "around" });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    location.hash = amended({ around: name.value.trim() || undefined, whole: undefined, part: name.value.trim() || undefined });
  };
  /** @param {Child} label @param {Query} changes @param {boolean} current */
  const choice = (label, changes, current) => h("a", { href: amended(changes), "aria-current": current && "true", "data-key": `scope ${label}` }, label);
  return [
    h("form", { class: "field-with-icon", onsubmit }, icon("search"), name, h("datalist", { id: "parts" }, parts.slice(0, 500).map(part => h("option", { value: part.name })))),
    around && h("div", { class: "segments", role: "group", "aria-label": "Depth" }, h("span", "", "Depth"),
      [0, 1, 2, 3].map(n => choice(n, { around, depth: String(n) }, n === depth)), choice("All", { around: undefined, depth: undefined, whole: "yes" }, false)),
    ownNotation && h("div", { class: "segments", role: "group", "aria-label": "Notation" },
      choice("Own notation", { abstract: undefined }, !param("abstract")), choice("UML", { abstract: "yes" }, !!param("abstract"))),
  ];
}

/** @param {Scene} scene @param {boolean} compact */
export function diagramTab(scene, compact = false) {
  const { subject, file } = scene;
  /** @type {Live<Drawn>} */
  const live = new Live(scene, "draw", async (drawn, host, signal) => {
    const [picture, { result }] = await Promise.all([host.figure(drawn.figure), ask("validate", subject, signal)]);
    const /** @type {Validation | undefined} */ validation = result;
    const ownNotation = !!param("abstract") || picture.result?.svg.includes('class="modelsmith"') === true;
    return new Figure({
      name: baseName(file.path).replace(/\.\w+$/, ""), compact,
      controls: !compact && scopeControls(drawn, ownNotation, picture.result?.parts ?? []),
      summary: figure => validation ? verdictPanel(validation, figure) : partIndex(figure),
      problemsOf: name => validation?.model?.violations.filter((_, i) => validation.parts?.[i] === name) ?? [],
      fetchPart: name => location.hash = amended({ around: name, part: name, depth: undefined, whole: undefined }),
    }).show(picture);
  });
  live.cancelled = () => skipCheck(file.path);
  const flag = (/** @type {string} */ key) => param(key) ? "" : undefined;
  const element = live.ask({ ...subject, around: param("around") || undefined, depth: param("depth") || undefined, abstract: flag("abstract"), whole: flag("whole") });
  live.drawn = () => param("around") && element.querySelector(".failure") && !element.querySelector(".figure") && element.querySelector(".page")?.append(
    h("p", "actions", h("a", { class: "button", href: amended({ around: undefined, depth: undefined, part: undefined }) }, "Show it without the focus")));
  return element;
}
