// The panel beside a picture.
import { count, h, icon } from "./dom.js";
import { arrowKeys, excerpt, paged, place, problems, tool } from "./widgets.js";

/** @typedef {import("./figure.js").Figure} Shown */

/** @param {string} name @param {Shown} figure */
export function partLink(name, figure) {
  const reachable = figure.indexOf(name) >= 0 || figure.options.fetchPart;
  return reachable ? h("button", { class: "link", onclick: () => figure.choose(name) }, name) : h("span", "", name);
}

/** @param {Slot} slot @param {Shown} figure */
function slotRow(slot, figure) {
  const values = (slot.values ?? []).map((value, i, all) => [h("span", "value", slot.links ? partLink(value, figure) : value, i < all.length - 1 && ","), " "]);
  return [h("dt", "", slot.name), h("dd", "", values.length ? values : h("span", "muted", "none"),
    slot.more ? h("span", "muted", ` and ${slot.more.toLocaleString("en")} more`) : null, slot.remark && h("span", "muted remark", slot.remark))];
}

/** @param {Part} part @param {Shown} figure */
export function partPanel(part, figure) {
  const { problemsOf, fetchPart } = figure.options, told = problemsOf?.(part.name) ?? [];
  const faults = told.length ? told : (part.faults ?? []).map(message => ({ message }));
  return [
    h("header", "", h("div", "grow", h("h2", "", part.name), h("p", "muted", part.class ?? part.kind, part.new && ", added by the search", " ", place(part.position))),
      tool("close", "Close the details", () => figure.choose(""))),
    faults.length > 0 && [h("h3", "", count(faults.length, "problem")), problems(faults)],
    part.slots && [h("h3", "", part.kind === "object" ? "Values" : "Features"), h("dl", "slots", part.slots.map(slot => slotRow(slot, figure)))],
    part.rows && [h("h3", "", { class: "Operations", enumeration: "Literals" }[part.kind] ?? "Values"), h("ul", "rows", part.rows.map(row => h("li", "", row)))],
    part.invariants && [h("h3", "", "Invariants"), h("ul", "notes plain", part.invariants.map(inv => h("li", "", inv.message, " ", place(inv.position), excerpt(inv.position))))],
    fetchPart && part.kind !== "enumeration" && h("p", "actions", h("button", { class: "button", onclick: () => fetchPart(part.name) }, icon("search"), "Show only what is near")),
  ];
}

/** @param {Shown} figure */
export function partIndex(figure) {
  const parts = figure.drawing?.parts ?? [], omitted = figure.drawing?.omitted;
  /** @param {Part} part @param {number} i */
  const row = (part, i) => h("li", "", h("button", { class: "row", tabindex: i ? -1 : 0, onclick: () => figure.choose(part.name) },
    h("span", "grow", part.name), part.faults && icon("error"), h("span", "muted", part.class ?? (part.kind === "class" ? "" : part.kind))));
  return parts.length > 0 && [
    h("h3", "", count(parts.length, parts[0].kind === "object" ? "object" : "type"), omitted ? `, and ${omitted.toLocaleString("en")} further away` : ""),
    arrowKeys(paged("index", parts, row), "button"),
  ];
}
