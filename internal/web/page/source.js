// Source text with line numbers, and remarks under the lines that they are about.
import { count, fill, h } from "./dom.js";

const keywords = "package|endpackage|context|inv|def|derive|init|pre|post|body|let|in|if|then|else|endif|and|or|xor|not|implies|self|null|invalid|true|false|import|" +
  "module|create|from|to|rule|lazy|helper|using|do|class|enum|association|composition|extends|abstract|classdiagram|objectdiagram|link|attr|ref|" +
  "metamodel|constraints|bounds|positive|negative|example|model|fragment|consistent|inconsistent|scenario|event|when|assert|where|unless|schedule";
const inCode = new RegExp(String.raw`(?<comment>(?:--|//).*)|(?<text>'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*")|(?<number>\b\d+(?:\.\d+)?\b)|(?<keyword>\b(?:${keywords})\b)`, "g");
const inMarkup = /(?<comment><!--.*?-->)|(?<keyword><[/?]?[\w:.-]+)|(?<text>"[^"]*")/g;

/** @param {string} line @param {boolean} markup */
export function coloured(line, markup = false) {
  const longest = 2000, shown = line.slice(0, longest), /** @type {Child[]} */ parts = [];
  let done = 0;
  for (const match of shown.matchAll(markup ? inMarkup : inCode)) {
    const kind = Object.entries(match.groups ?? {}).find(([, text]) => text)?.[0];
    parts.push(shown.slice(done, match.index), h("span", `t-${kind}`, match[0]));
    done = (match.index ?? 0) + match[0].length;
  }
  return [parts, shown.slice(done), line.length > longest && "…"];
}

/**
 * Of a long text it makes only the lines around one, and more on request.
 * @param {string} text
 * @param {{line: number, tone: Tone, remark: Node}[]} remarks
 * @param {number} target the line to go to, or 0
 */
export function sourceListing(text, remarks, target) {
  const reach = 600, lines = text.replace(/\r?\n$/, "").split(/\r?\n/), markup = /^\s*</.test(text);
  const /** @type {Map<number, typeof remarks>} */ byLine = new Map();
  for (const r of remarks) byLine.set(Math.min(r.line, lines.length), [...byLine.get(Math.min(r.line, lines.length)) ?? [], r]);
  const listing = h("div", "source");
  /** @param {string} line @param {number} n */
  const row = (line, n) => [
    h("div", { class: `line ${byLine.get(n)?.[0].tone ?? ""} ${n === target ? "target" : ""}`, "data-line": n }, h("code", "", coloured(line, markup))),
    byLine.get(n)?.map(r => h("div", "remark", r.remark)),
  ];
  /** @param {number} from @param {number} to */
  const show = (from, to) => {
    /** @param {number} hidden @param {string} where @param {() => void} onclick */
    const more = (hidden, where, onclick) => hidden > 0 && h("p", "more", h("button", { class: "button", "data-key": where, onclick }, `Show more of ${count(hidden, "line")} ${where}`));
    fill(listing, more(from, "above", () => show(Math.max(0, from - 2 * reach), to)),
      lines.slice(from, to).map((line, i) => row(line, from + i + 1)), more(lines.length - to, "below", () => show(from, to + 2 * reach)));
  };
  const first = Math.max(0, Math.min(target, lines.length) - reach);
  show(first, first + 2 * reach);
  return listing;
}

/** @param {Element} within */
export const scrollToTarget = within => within.querySelector(".target")?.scrollIntoView({ block: "center" });
