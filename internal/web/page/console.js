// OCL expressions on the chosen model. They are evaluated again whenever a file changes.
import { ask } from "./api.js";
import { diagramTab } from "./diagram.js";
import { fill, h, icon } from "./dom.js";
import { address, note } from "./route.js";
import { coloured } from "./source.js";
import { onChange } from "./store.js";
import { emptyState, problems, tool } from "./widgets.js";

const library = "allInstances any asBag asOrderedSet asSequence asSet at closure collect count excludes excludesAll excluding exists first flatten forAll " +
  "includes includesAll including intersection isEmpty isUnique iterate last max min notEmpty oclAsType oclContainer oclIsKindOf oclIsTypeOf " +
  "oclIsUndefined one reject select self size sortedBy substring sum toLowerCase toUpperCase union";
const mostEntries = 20, longestValue = 20000;

/**
 * Offers the names that could complete the word at the caret. Tab takes the first.
 * @param {HTMLTextAreaElement} input @param {string[]} names
 */
function completions(input, names) {
  const element = h("div", { class: "completions", "aria-live": "polite" });
  const update = () => {
    const end = input.selectionStart, word = /[\p{L}\p{N}_]*$/u.exec(input.value.slice(0, end))?.[0] ?? "";
    const fitting = word && !names.includes(word) ? [...new Set(names)].filter(name => name.toLowerCase().startsWith(word.toLowerCase())).slice(0, 6) : [];
    /** @param {string} name */
    const take = name => { input.setRangeText(name, end - word.length, end, "end"); input.focus(); update(); };
    fill(element, fitting.map(name => h("button", { type: "button", class: "chip", tabindex: -1, onclick: () => take(name) }, name)),
      h("span", "muted", fitting.length ? [h("kbd", "", "Tab"), " completes"] : [h("kbd", "", "Enter"), " evaluates, ", h("kbd", "", "↑"), " recalls"]));
  };
  input.addEventListener("input", update);
  input.addEventListener("keydown", event => {
    const first = element.querySelector("button");
    if (event.key === "Escape") fill(element);
    if (event.key !== "Tab" || event.shiftKey || !first) return;
    event.preventDefault();
    first.click();
  });
  update();
  return element;
}

/** @param {string} expression @param {Scene} scene @param {() => void} remove */
function consoleEntry(expression, scene, remove) {
  let asking = new AbortController(), cancelled = false;
  const cancel = () => {
    asking.abort();
    cancelled = true;
    fill(output, h("span", "muted", "Cancelled"));
  };
  const waiting = h("span", "waiting", h("span", "spinner"), h("button", { class: "button", "data-key": "cancel", onclick: cancel }, icon("stop"), "Cancel"));
  const output = h("div", "output", waiting);
  const element = h("li", "entry", h("div", "input", icon("next"), h("code", "grow", coloured(expression)), tool("close", "Remove", remove)), output);
  const evaluate = async () => {
    if (cancelled || scene.signal.aborted) return;
    const { signal } = asking = new AbortController();
    output.append(waiting);
    const { result, errors } = await ask("eval", { ...scene.subject, expression }, signal, ({ command }) => command && !element.nextSibling && scene.showCommand(command));
    if (signal.aborted) return;
    fill(output, result ? [h("code", "value grow", result.value.length > longestValue ? result.value.slice(0, longestValue) + "…" : result.value), h("span", "badge", result.type)] : problems(errors));
  };
  return { expression, element, evaluate, cancel, interrupt: () => asking.abort() };
}

/** @param {Scene} scene */
export function consoleTab(scene) {
  const /** @type {ReturnType<typeof consoleEntry>[]} */ entries = [], names = library.split(" ");
  const log = h("ul", { class: "log scroll", role: "log" }), samples = h("p", "actions");
  const input = h("textarea", { rows: 1, placeholder: "An OCL expression", "aria-label": "OCL expression", spellcheck: "false", autocapitalize: "off", "data-key": "expression" });
  let recalled = 0, round = 0;
  const show = () => {
    note({ e: entries.map(entry => entry.expression) });
    recalled = entries.length;
    fill(log, entries.length ? entries.map(entry => entry.element) : h("li", "", emptyState("console", "Ask this model", "self is its first root. Answers follow the files as you save.", samples)));
  };
  /** @param {string} expression */
  const add = expression => {
    const entry = consoleEntry(expression, scene, () => { entry.cancel(); entries.splice(entries.indexOf(entry), 1); show(); input.focus(); });
    if (entries.push(entry) > mostEntries) entries.shift()?.cancel();
    show();
    return entry;
  };
  /** @param {string} expression */
  const enter = async expression => {
    const entry = add(expression);
    log.scrollTop = log.scrollHeight;
    await entry.evaluate();
    log.scrollTop = log.scrollHeight;
  };
  // Two at a time, or slow ones would take all the connections that the browser has to the server.
  const evaluateAll = () => {
    const mine = ++round, left = [...entries];
    const lane = async () => { while (mine === round && left.length > 0) await left.pop()?.evaluate(); };
    entries.forEach(entry => entry.interrupt());
    return Promise.all([lane(), lane()]);
  };
  const submit = () => {
    if (input.value.trim()) enter(input.value.trim());
    input.value = "";
    input.dispatchEvent(new Event("input"));
  };
  input.addEventListener("keydown", event => {
    const step = input.value.trim().includes("\n") && input.value !== entries[recalled]?.expression ? 0 : { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (event.key === "Enter" && !event.shiftKey && !event.isComposing) submit();
    else if (step) input.value = entries[recalled = Math.max(0, Math.min(entries.length, recalled + step))]?.expression ?? "";
    else return;
    event.preventDefault();
  });
  ask("outline", { ...scene.subject, model: undefined }, scene.signal).then((/** @type {Answer<Outline>} */ { result }) => {
    const classes = result?.classes ?? [], some = classes.find((c, i) => i > 0 && !c.abstract) ?? classes[0];
    names.unshift(...classes.flatMap(c => [...c.features ?? [], c.name]));
    fill(samples, ["self", ...some ? [`${some.name}.allInstances()->size()`] : []].map(text => h("button", { class: "chip", onclick: () => { enter(text); input.focus(); } }, text)));
  });
  address().getAll("e").forEach(add);
  show();
  evaluateAll().then(() => log.scrollTop = log.scrollHeight);
  onChange("folder", evaluateAll, scene.signal);
  scene.signal.addEventListener("abort", () => entries.forEach(entry => entry.interrupt()));
  return h("div", "console", h("div", "dialogue", log, h("div", "prompt", h("div", "input", icon("console"), input, tool("play", "Evaluate", submit)), completions(input, names))),
    diagramTab({ ...scene, showCommand() {} }, true));
}
