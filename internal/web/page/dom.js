// Elements are made here alone, and a string only ever becomes text. So no name or value can become markup.

/**
 * Makes an element. A property named onEVENT is a listener.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {string | Record<string, any>} properties its classes, or all its attributes
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[K]}
 */
export function h(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(typeof properties === "string" ? { class: properties || null } : properties)) {
    if (name.startsWith("on")) {
      element.addEventListener(name.slice(2), value);
    } else if (value !== false && value != null) {
      element.setAttribute(name, value === true ? "" : String(value));
    }
  }
  element.append(...nodesOf(children));
  return element;
}

/** @param {Child[]} children @returns {(Node | string)[]} */
function nodesOf(children) {
  return children.flatMap(child => {
    if (Array.isArray(child)) return nodesOf(child);
    return child instanceof Node ? [child] : child === false || child == null ? [] : [legible(String(child))];
  });
}

/**
 * Spells out the characters that would hide, or reorder the text around them.
 * @param {string} text
 */
function legible(text) {
  return text.replace(/[\0-\b\v\f\x0e-\x1f\x7f\u202a-\u202e\u2066-\u2069]/g, c => "\\u" + c.charCodeAt(0).toString(16).padStart(4, "0"));
}

/**
 * Replaces an element's children. The focus and the scrolling pass to the successors of those that have a data-key.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  const keyed = () => /** @type {HTMLElement[]} */ ([...parent.querySelectorAll("[data-key]")]);
  const focused = parent.contains(document.activeElement) && document.activeElement?.getAttribute("data-key");
  const scrolled = new Map(keyed().filter(e => e.classList.contains("scroll")).map(e => [e.dataset.key, e.scrollTop]));
  parent.replaceChildren(...nodesOf(children));
  for (const element of keyed()) {
    if (scrolled.has(element.dataset.key)) element.scrollTop = scrolled.get(element.dataset.key) ?? 0;
    if (element.dataset.key === focused) element.focus({ preventScroll: true });
  }
}

/** @param {string} tag @param {Record<string, string | number>} attributes @param {Element[]} children */
export function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

const ring = "M8 1.75a6.25 6.25 0 1 0 0 12.5a6.25 6.25 0 0 0 0-12.5";
const outlines = {
  ok: ring + "M5.3 8.2l1.9 1.9 3.5-4",
  error: ring + "M5.8 5.8l4.4 4.4M10.2 5.8l-4.4 4.4",
  warning: "M8 2l6.5 11.5h-13zM8 6.5v3.2M8 11.6v.1",
  partial: ring + "M5.2 8h5.6",
  blocked: ring + "M3.7 12.3l8.6-8.6",
  pending: ring,
  logo: "M6 2h4v3.5H6zM2 10.5h4V14H2zM10 10.5h4V14h-4zM8 5.5V8M4 10.5V8h8v2.5",
  metamodel: "M2.5 2.5h11v11h-11zM2.5 6h11M5 8.7h4M5 11h6",
  constraints: "M6 2.5c-2 0-1.7 1.5-1.7 3S3.5 8 2.5 8c1 0 1.8 1 1.8 2.5S4 13.5 6 13.5M10 2.5c2 0 1.7 1.5 1.7 3S12.5 8 13.5 8c-1 0-1.8 1-1.8 2.5s.3 3-1.7 3",
  model: "M8 1.8l5.5 3v6.4l-5.5 3-5.5-3V4.8zM2.5 4.8L8 7.8l5.5-3M8 7.8v6.4",
  diagram: "M2 2.5h5.5v4H2zM8.5 9.5H14v4H8.5zM4.7 6.5v5h3.8",
  tests: "M5.5 2h5M6.5 2v4.5L2.8 13a.7.7 0 0 0 .6 1h9.2a.7.7 0 0 0 .6-1L9.5 6.5V2M4.6 10h6.8",
  rules: "M2 4.5h4.5v7H2zM8.5 8H14M11.5 5.5L14 8l-2.5 2.5",
  transformation: "M2.5 5H13M10.5 2.5L13 5l-2.5 2.5M13.5 11H3M5.5 8.5L3 11l2.5 2.5",
  folder: "M2 3.5h4l1.5 1.8H14v7.2H2z",
  search: "M7 2.5a4.5 4.5 0 1 0 0 9a4.5 4.5 0 0 0 0-9M10.3 10.3L14 14",
  menu: "M2.5 4h11M2.5 8h11M2.5 12h11",
  close: "M4 4l8 8M12 4l-8 8",
  plus: "M8 3v10M3 8h10",
  minus: "M3 8h10",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  download: "M8 2.5v8M4.8 7.5L8 10.7l3.2-3.2M2.5 13.5h11",
  copy: "M5.5 5.5h8v8h-8zM3.5 10.5h-1v-8h8v1",
  done: "M3 8.5l3.2 3.2L13 4.5",
  theme: ring + "M8 1.75v12.5M8 5l5 0M8 8h6M8 11h5",
  play: "M5 3l8 5-8 5z",
  pause: "M5.5 3v10M10.5 3v10",
  stop: "M4 4h8v8H4z",
  back: "M10 3.5L5.5 8l4.5 4.5",
  next: "M6 3.5L10.5 8L6 12.5",
  first: "M12 3.5L7.5 8l4.5 4.5M4.5 3.5v9",
  last: "M4 3.5L8.5 8L4 12.5M11.5 3.5v9",
  console: "M3 4l4 4-4 4M8.5 12.5H13",
};

/** @typedef {keyof typeof outlines} IconName */

/** @param {IconName} name */
export function icon(name) {
  return shape("svg", { class: `icon is-${name}`, viewBox: "0 0 16 16", "aria-hidden": "true" }, shape("path", { d: outlines[name] }));
}

/**
 * Returns "1 model" or "1,200 models".
 * @param {number} n
 * @param {string} noun
 */
export function count(n, noun) {
  return `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : /(s|x|sh|ch)$/.test(noun) ? "es" : "s"}`;
}

/** @param {string} text */
export const capital = text => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {string} path */
export const baseName = path => path.slice(path.search(/[^/\\]*$/));

/** @param {string} path */
export const dirName = path => path.slice(0, Math.max(0, path.lastIndexOf("/")));
