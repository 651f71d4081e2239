// Why a search gave no model.
import { capital, count, h } from "./dom.js";
import { banner, excerpt, place, section } from "./widgets.js";

/** @param {Refusal} refusal */
export function refusalView({ verdict, message, lead, reasons, argument, advice }) {
  const items = reasons.map(r => h("li", "", h("div", "grow",
    h("p", "message", r.sentence || r.text, r.attempts ? h("span", "muted", ` (${count(r.attempts, "attempt")})`) : null),
    r.position && h("p", "where", place(r.position)), excerpt(r.position))));
  return h("div", "stack",
    banner(verdict === "none" ? "error" : "warning", capital(message), advice?.join(" ")),
    items.length > 0 && section(lead, "", h("ol", "card conflict", items)),
    argument && section("Counting shows why", "", h("ol", "card argument", argument.map(sentence => h("li", "", sentence)))));
}
