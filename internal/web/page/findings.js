// What lint found, with the classes that it is about marked in their diagram.
import { count, h } from "./dom.js";
import { Figure } from "./figure.js";
import { banner, folded, paged, problem, section } from "./widgets.js";

/** @param {Finding} finding */
const classOf = finding => finding.subject?.split(/\.|::/)[0] ?? "";

/**
 * A whole tag of XML says less than the message does, so it is not quoted.
 * @param {Finding} f
 */
function findingItem(f) {
  const [, marked = "", after = ""] = f.position?.excerpt ?? [], isTag = (marked + after).startsWith("<");
  return problem({ ...f, code: f.code === f.rule ? f.code : `${f.code} ${f.rule}`, position: f.position && isTag ? { ...f.position, excerpt: undefined } : f.position }, f.level,
    folded("The state before", f.counterexample?.before), folded("The state after", f.counterexample?.after), f.fix && h("p", "fix", h("strong", "", "Fix "), f.fix));
}

/** @param {Findings} report @param {Host} host */
export function findingsView(report, host) {
  const { findings, undecided, error_count: errors, warning_count: warnings } = report;
  const tally = [errors > 0 && count(errors, "error"), warnings > 0 && count(warnings, "warning"), undecided.length > 0 && `${undecided.length} undecided`].filter(Boolean);
  const examined = Object.entries({ "concrete class": report.classes, reference: report.references, invariant: report.invariants, operation: report.operations ?? 0 })
    .filter(([, n]) => n > 0).map(([noun, n]) => count(n, noun));
  const figure = new Figure({ name: "findings", compact: true, problemsOf: name => findings.filter(f => classOf(f) === name) });
  return h("div", "stack",
    banner(errors ? "error" : tally.length ? "warning" : "ok", tally.join(", ") || "No findings", [examined.length > 0 && `The solver examined ${examined.join(", ").replace(/,(?=[^,]*$)/, " and")}. `, report.ignored ? `The settings hide ${count(report.ignored, "finding")}.` : ""]),
    findings.length > 0 && section("Findings", "", paged("problems card", findings, findingItem)),
    undecided.length > 0 && section("Undecided", "Neither answered nor proved",
      paged("problems card", undecided, q => problem({ position: q.position, message: `${q.question}: ${q.why}` }, "partial"))),
    section("Classes", findings.length > 0 && "Those with a finding are marked", h("div", "card framed", figure.load(host.figure(report.figure), findings.map(classOf)))));
}
