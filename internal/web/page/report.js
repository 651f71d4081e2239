// A report is one document in one file, shown by the view that the workbench has for it.
import { fill, h, icon } from "./dom.js";
import { findingsView } from "./findings.js";
import { mutantsView } from "./mutants.js";
import { refusalView } from "./refusal.js";
import { withExcerpts } from "./route.js";
import { coverageView, suiteView } from "./suite.js";
import { testsView } from "./tests.js";
import { themeSwitch } from "./theme.js";
import { banner, commandLine } from "./widgets.js";

/** @type {Record<string, (body: any, host: Host) => Node>} */
const reportViews = { tests: testsView, suite: suiteView, coverage: coverageView, findings: findingsView, mutants: mutantsView, refusal: refusalView };

/** @type {{title: string, subject: string, command: string, caveat?: string, view: string, document: StreamEvent, figures: (StreamEvent | null)[]}} */
const reportData = JSON.parse(document.getElementById("data")?.textContent ?? "");

const leftOut = { errors: [{ code: "report/omitted", message: "This picture is left out, to keep the report small. modelsmith serve shows it." }] };
const reportBody = h("main", `report-${reportData.view}`);

function showReport() {
  const figure = async (/** @type {number} */ n) => withExcerpts(reportData.figures[n - 1] ?? leftOut);
  fill(reportBody, reportViews[reportData.view](withExcerpts(reportData.document).result, { figure }));
}

document.body.append(h("div", "report",
  h("header", "masthead", h("span", "logo", icon("logo")), h("div", "grow", h("h1", "", reportData.title), h("p", "muted", reportData.subject)), themeSwitch()),
  commandLine(reportData.command), reportData.caveat && banner("warning", reportData.caveat), reportBody));
addEventListener("hashchange", showReport);
showReport();
