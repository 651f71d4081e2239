// A mutation analysis: the score, and the module with each survivor under the line that it changes.
import { baseName, capital, count, h, icon } from "./dom.js";
import { links, param } from "./route.js";
import { coloured, scrollToTarget, sourceListing } from "./source.js";
import { dial, gallery } from "./suite.js";
import { meter, percent, place, problems, section, stat } from "./widgets.js";

/** @param {Survivor} s */
function survivorCard(s) {
  const mostLines = 8;
  /** @param {"added" | "removed"} kind @param {string[]} lines */
  const side = (kind, lines = []) => [
    lines.slice(0, mostLines).map(line => h(kind === "added" ? "ins" : "del", "", coloured(line))),
    lines.length > mostLines && h("span", "muted", `and ${count(lines.length - mostLines, "more line")}`),
  ];
  const diff = s.diff ?? [], removed = diff.reduce((n, hunk) => n + (hunk.removed?.length ?? 0), 0), added = diff.flatMap(hunk => hunk.added ?? []);
  const gist = added.length === 0 ? `removes ${count(removed, "line")}` : added[0].trim();
  return h("details", "survivor", h("summary", "", h("span", "badge", s.status), h("code", "gist", gist), h("span", "muted names", s.mutants.join(", "))),
    h("pre", "diff", diff.map(hunk => [side("removed", hunk.removed), side("added", hunk.added)])));
}

/** @param {string[]} headings @param {Node[]} rows */
function scoreTable(headings, rows) {
  return h("div", "card overflow", h("table", "chart", h("thead", "", h("tr", "", headings.map((text, i) => h("th", i ? "number" : "", text)))), h("tbody", "", rows)));
}

/** @param {Mutants} report */
function operatorTable(report) {
  /** @param {string} name @param {Score} s @param {string} classes */
  const row = (name, s, classes) => h("tr", classes, h("th", { scope: "row" }, name), h("td", "wide", meter(s.killed, s.total)),
    h("td", "number muted", `${s.killed}/${s.total}`), h("td", "number", percent(s.killed, s.total)));
  return scoreTable(["Kind and operator", "", "Killed", "Score"], report.kinds.flatMap(kind => [row(capital(kind.kind ?? ""), kind, "total"),
    ...report.operators.filter(op => op.kind === kind.kind && op.operator !== kind.kind).map(op => row(op.operator ?? "", op, ""))]));
}

/** @param {Mutants} report */
function ruleTable(report) {
  return scoreTable(["Rule", "Fired", "Models", "Survivors"], report.rules.map(r => h("tr", "", h("th", { scope: "row" }, r.name, " ", place(r.position)),
    h("td", "number", r.fired || [icon("warning"), " never"]), h("td", "number", r.models), h("td", "number", r.survivors))));
}

/** @param {Mutants} report @returns {Diagnostic[]} */
function doubtsAbout(report) {
  return [...report.uncompiled ?? [], ...report.models.flatMap(m => [
    ...m.crash ? [{ ...m.crash, message: `The original fails on ${m.file}, which so kills nothing: ${m.crash.message}` }] : [],
    ...m.invalid ? [{ message: `${m.file} is scored, though it is not valid` }] : [],
    ...m.invalid_output ? [{ message: `The original's output for ${m.file} is not valid` }] : [],
  ])];
}

/** @param {Mutants} report @param {Host} host */
export function mutantsView(report, host) {
  links.toSource = position => position.file === report.file ? `#line=${position.line}` : undefined;
  const alive = report.total - report.killed - report.equivalent - (report.undecided ?? 0), doubts = doubtsAbout(report), more = report.strengthening;
  const listing = sourceListing(report.text, report.survivors.map(s => ({ line: s.line, tone: "warning", remark: survivorCard(s) })), Number(param("line")));
  requestAnimationFrame(() => scrollToTarget(listing));
  const unfold = h("button", { class: "button", onclick: () => {
    const cards = [...listing.querySelectorAll("details")], open = cards.some(card => !card.open);
    cards.forEach(card => card.open = open);
  } }, "Open or close all");
  const exhibits = report.models.flatMap(m => m.figure ? [{ file: m.file ?? "found", figure: m.figure, remark: `kills ${m.killed}${m.minimal ? ", needed" : ""}` }] : []);
  return h("div", "stack",
    h("div", "stats", dial(report.killed, report.total, `${report.killed} of ${count(report.total, "mutant")} killed`),
      stat(`${alive} survived`, report.undecided ? `and ${report.undecided} undecided` : `with ${count(report.survivors.length, "different change")}`, alive ? "warning" : "ok"),
      stat(`${report.equivalent} equivalent`, "by construction"),
      stat(count(report.suite, "model"), more ? `${more.found} found in ${more.tried} tries, from ${more.killed_before} kills` : `one kills ${Math.floor(report.mean_percent)}% on average`)),
    section(baseName(report.file), report.survivors.length > 0 && ["Each survivor is under the line that it changes", unfold], h("div", "card", listing)),
    h("div", "columns", section("Operators", "", operatorTable(report)), section("Rules", "", ruleTable(report))),
    doubts.length > 0 && section("What does not count as it seems", "", h("div", "card", problems(doubts, "warning"))),
    exhibits.length > 0 && section("Models", "Those that kill most", gallery(exhibits, host)));
}
