// What lint found, with the classes that it is about marked in their diagram.
import { count, h } from "./dom.js";
import { Figure } from "./figure.js";
import { banner, paged, problem, section } from "./widgets.js";

/** @param {Finding} finding */
const classOf = finding => finding.subject?.split(/\.|::/)[0] ?? "";

/** @param {Findings} report @param {Host} host */
export function findingsView(report, host) {
  const { findings, undecided, error_count: errors, warning_count: warnings } = report;
  const tally = [errors > 0 && count(errors, "error"), warnings > 0 && count(warnings, "warning"), undecided.length > 0 && `${undecided.length} undecided`].filter(Boolean);
  const examined = report.classes + report.references + report.invariants > 0 &&
    `The solver examined ${count(report.classes, "concrete class")}, ${count(report.references, "reference")} and ${count(report.invariants, "invariant")}. `;
  const figure = new Figure({ name: "findings", compact: true, problemsOf: name => findings.filter(f => classOf(f) === name) });
  /** @param {Finding} f */
  const item = f => problem({ ...f, code: f.code === f.rule ? f.code : `${f.code} ${f.rule}` }, f.level, f.fix && h("p", "fix", h("strong", "", "Fix "), f.fix));
  return h("div", "stack",
    banner(errors ? "error" : tally.length ? "warning" : "ok", tally.join(", ") || "No findings", [examined, report.ignored ? `The settings hide ${count(report.ignored, "finding")}.` : ""]),
    findings.length > 0 && section("Findings", "", paged("problems card", findings, item)),
    undecided.length > 0 && section("Undecided", "Neither answered nor proved",
      paged("problems card", undecided, q => problem({ position: q.position, message: `${q.question}: ${q.why}` }, "partial"))),
    section("Classes", findings.length > 0 && "Those with a finding are marked", h("div", "card framed", figure.load(host.figure(report.figure), findings.map(classOf)))));
}
