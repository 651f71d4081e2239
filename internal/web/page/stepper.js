// A scenario's trace, one state at a time, under the phases that it goes through.
import { capital, count, fill, h, icon } from "./dom.js";
import { Figure } from "./figure.js";
import { thumbnail } from "./picture.js";
import { note, param } from "./route.js";
import { coloured } from "./source.js";
import { arrowKeys, tool } from "./widgets.js";

/** @param {string} status @returns {Tone} */
const phaseTone = status => status === "passed" ? "ok" : status === "failed" || status === "error" ? "error" : "pending";

/**
 * Returns how a phase stands at a step.
 * @param {Trace} trace
 * @param {number} phase
 * @param {number} at
 * @returns {Tone}
 */
function phaseAt({ steps, phases }, phase, at) {
  const reached = Math.max(...steps.slice(0, at + 1).map(step => step.kind === "phase" && step.status !== "failed" ? step.phase : step.phase - 1));
  return at === steps.length - 1 ? phaseTone(phases[phase].status) : phase <= reached ? "ok" : "pending";
}

/** @param {Trace} trace @param {(step: number) => void} go */
function stepList({ steps, phases, skipped, loop }, go) {
  const rows = steps.map((step, i) => h("button", { class: "row step", title: step.text, "data-key": `step ${i}`, onclick: () => go(i) },
    h("span", "muted number", i && i + (skipped ?? 0)), h("span", `grow ${step.kind === "rule" ? "" : "muted"}`, step.name || step.kind), step.kind === "phase" && h("span", "badge", phases[step.phase]?.kind)));
  const list = h("ul", "index", rows.map((row, i) => [
    i === 1 && skipped ? h("li", "gap", `${count(skipped, "step")} left out`) : null, i > 0 && i === loop && h("li", "gap", "from here it repeats for ever"), h("li", "", row)]));
  return { rows, list: arrowKeys(list, "button", control => control.click()) };
}

/** @param {Trace} trace @param {Host} host @param {(step: number) => void} go */
function phaseCards({ phases, steps }, host, go) {
  return phases.map(({ kind, text, figure, immediate, timeout }, i) => {
    const mark = h("span"), done = steps.findIndex(step => step.phase === i && step.kind === "phase");
    const card = h("button", { class: "card phase", title: text, "data-key": `phase ${i}`, onclick: () => go(done < 0 ? steps.length - 1 : done) },
      h("span", "caption", mark, h("strong", "grow", `${i + 1}. ${capital(kind)}`), h("span", "muted", timeout || immediate && "immediately")), thumbnail(() => host.figure(figure)), h("code", "", coloured(text)));
    return { card, mark };
  });
}

/** @param {Trace} trace @param {Host} host @param {string} name */
export function stepper(trace, host, name) {
  const { steps } = trace, last = steps.length - 1, pace = 650;
  let at = 0, timer = 0, drawing = false;
  /** @param {number} step */
  const go = step => { play(false); show(step); note({ step: String(at) }); };
  const cards = phaseCards(trace, host, go), { rows, list } = stepList(trace, go), strip = h("div", "phases", cards.map(c => c.card));
  const figure = new Figure({ name, summary: () => [h("h3", "", count(last + (trace.skipped ?? 0), "step")), list] });
  const slider = h("input", { type: "range", min: 0, max: last, "aria-label": "Step", "data-key": "slider", oninput: () => go(slider.valueAsNumber) });
  const told = h("p", { class: "told", role: "status" }), toggle = tool("play", "Play or pause", () => play(!timer));
  /** @param {boolean} on */
  const play = on => {
    clearInterval(timer);
    if (on && at === last) show(0);
    timer = on ? setInterval(() => at < last && slider.isConnected ? show(at + 1) : play(false), pace) : 0;
    fill(toggle, icon(on ? "pause" : "play"));
  };
  /** @param {number} wanted */
  const show = wanted => {
    const step = steps[at = Math.max(0, Math.min(last, wanted))];
    slider.valueAsNumber = at;
    slider.setAttribute("aria-valuetext", step.text);
    fill(told, h("strong", "", at ? `Step ${at + (trace.skipped ?? 0)}` : "Start"), " ", step.text);
    rows.forEach((row, i) => { row.setAttribute("aria-current", String(i === at)); row.tabIndex = i === at ? 0 : -1; });
    cards.forEach(({ card, mark }, i) => { card.setAttribute("aria-current", i === step.phase ? "step" : "false"); fill(mark, icon(phaseAt(trace, i, at))); });
    if (!drawing) draw();
  };
  /** @type {() => Promise<void>} It draws one state at a time, or dragging the slider would queue a layout for each that it passes. */
  const draw = async () => {
    drawing = true;
    const step = steps[at], drawn = await host.figure(step.figure), current = cards[step.phase]?.card;
    drawing = false;
    if (step !== steps[at]) return draw();
    figure.show(drawn, step.objects);
    if (current) strip.scrollLeft = current.offsetLeft - (strip.clientWidth - current.clientWidth) / 2;
    figure.panel.scrollTop = rows[at].offsetTop - figure.panel.clientHeight / 2;
  };
  show(param("step") ? Number(param("step")) || 0 : steps[last].status === "passed" ? 0 : last);
  return h("div", "stepper", cards.length > 0 && strip, h("div", "card",
    h("div", "transport", tool("first", "First step", () => go(0)), tool("back", "Previous step", () => go(at - 1)), toggle,
      tool("next", "Next step", () => go(at + 1)), tool("last", "Last step", () => go(last)), slider), told, h("div", "framed", figure.element)));
}
