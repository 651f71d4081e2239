// The small things that all views are made of.
import { baseName, count, fill, h, icon } from "./dom.js";
import { links } from "./route.js";

/** @param {import("./dom.js").IconName} name @param {string} label @param {(event: Event) => void} onclick */
export function tool(name, label, onclick) {
  return h("button", { type: "button", class: "tool", title: label, "aria-label": label, "data-key": label, onclick }, icon(name));
}

/** @param {Tone} tone @param {Child} text */
export const pill = (tone, text) => h("span", `pill ${tone}`, icon(tone), h("span", "", text));

/** @param {Tone} tone @param {Child} title @param {Child} [detail] @param {Child} [action] */
export function banner(tone, title, detail, action) {
  return h("div", { class: `banner ${tone}`, role: "status" }, icon(tone), h("div", "grow", h("strong", "", title), detail ? h("p", "", detail) : null), action);
}

/** @param {import("./dom.js").IconName} name @param {string} title @param {Child[]} detail */
export function emptyState(name, title, ...detail) {
  return h("div", "empty", icon(name), h("h2", "", title), detail.map(line => line instanceof Node ? line : h("p", "", line)));
}

/** @param {string} text */
export const loadingState = (text = "Working") => h("div", { class: "empty loading", role: "status" }, h("div", "spinner"), h("p", "", text + "…"));

/** @param {Child} title @param {Child} remark @param {Child[]} content */
export function section(title, remark, ...content) {
  return h("section", "section", h("header", "", h("h2", "", title), remark ? h("div", "muted", remark) : null), content);
}

/** @param {Child} value @param {Child} label @param {Tone} [tone] */
export const stat = (value, label, tone) => h("div", `stat ${tone ?? ""}`, h("strong", "", value), h("span", "", label));

/**
 * It rounds down, so that 100% means all.
 * @param {number} part
 * @param {number} whole
 */
export const percent = (part, whole) => `${whole ? Math.floor(100 * part / whole) : 100}%`;

/** @param {number} part @param {number} whole */
export function meter(part, whole) {
  const filled = h("span");
  filled.style.width = percent(part, whole);
  return h("span", { class: `meter ${part === whole ? "full" : ""}`, role: "img", "aria-label": `${part} of ${whole}` }, filled);
}

/** @param {Position | undefined} position */
export function place(position) {
  if (!position) return null;
  const href = links.toSource(position), text = `${baseName(position.file)}:${position.line}`;
  return h(href ? "a" : "span", { class: "place", href, title: `${position.file}:${position.line}:${position.column}` }, text);
}

/** @param {Position | undefined} position */
export function excerpt(position) {
  const [before, marked, after] = position?.excerpt ?? ["", "", ""];
  return before + marked + after ? h("pre", "excerpt", before, h("mark", "", marked), after) : null;
}

/**
 * A note that points into XML says more than its line does.
 * @param {Note} n
 */
function noteItem(n) {
  const indented = n.message.startsWith(" "), markup = n.position?.excerpt?.join("").startsWith("<");
  return h("li", indented ? "indented" : "", h("span", "message", n.message.trim()), " ", place(n.position), markup ? null : excerpt(n.position));
}

/** @param {Note[] | undefined} notes */
export const noteList = notes => notes?.length ? h("ul", "notes", notes.map(noteItem)) : null;

/** @param {Diagnostic} d @param {Tone} tone @param {Child[]} more */
export function problem(d, tone = "error", ...more) {
  const code = d.code && h("span", "code", d.code);
  return h("li", `problem ${tone}`, icon(tone), h("div", "grow",
    h("p", "message", d.message), (d.position || code) && h("p", "where", place(d.position), code), excerpt(d.position), noteList(d.notes), more));
}

/** @param {Diagnostic[] | undefined} all @param {Tone} tone */
export const problems = (all, tone = "error") => all?.length ? paged("problems", all, d => problem(d, tone)) : null;

/**
 * Makes a list of any length, of which only the first items exist until the user asks for more.
 * @template T
 * @param {string} classes @param {T[]} items @param {(item: T, index: number) => Node} render
 */
export function paged(classes, items, render, size = 100) {
  const list = h("ul", classes), more = h("li", "more");
  let shown = 0;
  const extend = () => {
    more.before(...items.slice(shown, shown + size).map((item, i) => render(item, shown + i)));
    shown += size;
    if (shown >= items.length) more.remove();
    else fill(more, h("button", { class: "button", "data-key": "more", onclick: extend }, `Show more of ${count(items.length - shown, "other")}`));
  };
  list.append(more);
  extend();
  return list;
}

/** @param {Diagnostic[]} errors */
export function failure(errors) {
  const limit = errors.every(d => d.code?.endsWith("/unsupported") || d.code === "report/omitted");
  return h("div", { class: "failure", role: "alert" }, problems(errors, limit ? "warning" : "error"));
}

/** @param {() => string} text @param {string} label */
export function copyButton(text, label) {
  const button = tool("copy", label, async () => {
    await navigator.clipboard.writeText(text());
    fill(button, icon("done"));
    setTimeout(() => fill(button, icon("copy")), 1200);
  });
  return button;
}

/** @param {string} command */
export function commandLine(command) {
  return h("div", "command", icon("console"), h("code", { class: "grow", "aria-label": "The same on the command line" }, command), copyButton(() => command, "Copy the command"));
}

/** @param {string} title @param {string | undefined} text @param {boolean} open */
export function folded(title, text, open = false) {
  return text ? h("details", { class: "folded", open }, h("summary", "", title), h("div", "listing", h("pre", "", text), copyButton(() => text, "Copy"))) : null;
}

/**
 * Lets the arrow keys move among a container's controls, of which Tab then stops at only one.
 * @param {HTMLElement} container @param {string} selector @param {(control: HTMLElement) => void} [arrive]
 */
export function arrowKeys(container, selector, arrive) {
  container.addEventListener("keydown", event => {
    const controls = /** @type {HTMLElement[]} */ ([...container.querySelectorAll(selector)]).filter(c => c.offsetParent);
    const at = controls.indexOf(/** @type {HTMLElement} */ (event.target));
    const to = controls[{ ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: controls.length - 1 }[event.key] ?? -1];
    if (at < 0 || !to) return;
    event.preventDefault();
    to.focus();
    arrive?.(to);
  });
  return container;
}

/**
 * Puts a redrawing off while the mouse is down in an element, since a control that is replaced then loses its click.
 * @param {Element} element @param {() => void} redraw
 */
export function unlessPressed(element, redraw) {
  const attempt = () => {
    if (element.matches(":active")) setTimeout(attempt, 50);
    else redraw();
  };
  return attempt;
}
