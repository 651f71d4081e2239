// The files of the folder, each with its verdict.
import { baseName, count, fill, h, icon } from "./dom.js";
import { param } from "./route.js";
import { onChange, stopChecking, store } from "./store.js";
import { themeSwitch } from "./theme.js";
import { Tree } from "./tree.js";
import { arrowKeys, tool, unlessPressed } from "./widgets.js";

const mostHits = 200;

/** @param {Element} row @param {Element} list */
function centreIfUnseen(row, list) {
  const inner = row.getBoundingClientRect(), outer = list.getBoundingClientRect();
  if (inner.top < outer.top || inner.bottom > outer.bottom) list.scrollTop += inner.top - outer.top - outer.height / 2;
}

export function sidebar() {
  const filter = h("input", { type: "search", id: "filter", placeholder: "Go to a file", "aria-label": "Go to a file", autocomplete: "off", spellcheck: "false" });
  const list = arrowKeys(h("div", "tree scroll"), "a, button"), pulse = h("span", { class: "pulse grow", role: "status" }), name = h("span", "muted");
  const stop = tool("stop", "Stop checking", stopChecking);
  let arriving = true;
  const show = () => {
    const words = filter.value.toLowerCase().split(/\s+/), sought = filter.value !== "";
    const files = store.folder.files.filter(f => words.every(word => f.path.toLowerCase().includes(word)));
    if (arriving) tree.reveal(param("file"));
    fill(list, tree.list(sought ? files.slice(0, mostHits) : files, sought), sought && h("p", "muted nothing", count(files.length, "match")));
    const current = list.querySelector("[aria-current]");
    (current ?? list.querySelector("a, button"))?.setAttribute("tabindex", "0");
    if (arriving && current) centreIfUnseen(current, list);
    arriving = store.folder.version === 0;
    name.title = store.folder.dir;
    fill(name, baseName(store.folder.dir));
    stop.hidden = !store.checking;
    const state = store.lost ? "Disconnected" : store.checking ? "Checking…" : `Watching ${count(store.files.size, "file")}`;
    pulse.dataset.state = store.lost ? "lost" : store.checking ? "checking" : "watching";
    if (pulse.textContent !== state) fill(pulse, state); // or a screen reader would say it each time
  };
  const tree = new Tree(show);
  filter.addEventListener("input", show);
  filter.addEventListener("keydown", event => {
    const first = list.querySelector("a");
    if (event.key === "Enter") { first?.click(); filter.value = ""; show(); }
    else if (event.key === "ArrowDown") first?.focus();
    else return;
    event.preventDefault();
  });
  const refresh = unlessPressed(list, show);
  onChange("statuses", refresh);
  onChange("folder", refresh);
  addEventListener("hashchange", () => { arriving = true; show(); });
  return h("nav", { class: "sidebar", "aria-label": "Files" },
    h("a", { class: "brand", href: "#", title: "Overview" }, h("span", "logo", icon("logo")), h("span", "grow", h("strong", "", "modelsmith"), name)),
    h("div", "field-with-icon", icon("search"), filter, h("kbd", "", "/")), list, h("footer", "", pulse, stop, themeSwitch()));
}
