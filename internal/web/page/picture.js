// Pictures come as the SVG that modelsmith draw writes, in which every name and value is escaped.
import { fill, h, icon } from "./dom.js";

const picturePolicy = window.trustedTypes?.createPolicy("picture", { createHTML: text => text });
let pictureStyle = "";

/** Lines that shrank with the picture would all but vanish. */
const hairlines = ".line{vector-effect:non-scaling-stroke;stroke-width:.7px}";

/**
 * The page allows no style element, so the picture's own becomes a sheet that follows the page's theme.
 * @param {string} text
 */
export function parsePicture(text) {
  const [element = "", rules = ""] = /<style>([^<]*)<\/style>/.exec(text) ?? [];
  if (rules !== pictureStyle) {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync((pictureStyle = rules).replace("@media (prefers-color-scheme:dark)", ":root.dark"));
    document.adoptedStyleSheets = [sheet];
  }
  const plain = text.replace(element, "");
  const svg = new DOMParser().parseFromString(picturePolicy?.createHTML(plain) ?? plain, "image/svg+xml").documentElement;
  svg.querySelector("title")?.remove(); // or it would be the tooltip of all the paper
  return /** @type {SVGSVGElement} */ (/** @type {unknown} */ (svg));
}

/** @param {string} text */
export const pictureURL = text => "data:image/svg+xml," + encodeURIComponent(text);

/**
 * Returns a small picture, which is drawn once it comes into sight.
 * @param {() => Promise<Answer<Drawing>>} load
 */
export function thumbnail(load) {
  const frame = h("span", "thumbnail");
  const sight = new IntersectionObserver(async entries => {
    if (!entries.some(entry => entry.isIntersecting)) return;
    sight.disconnect();
    const { result, errors } = await load();
    frame.hidden = errors?.[0].code === "draw/empty";
    frame.title = errors?.[0].message ?? "";
    frame.classList.toggle("on-paper", result?.svg.includes('class="modelsmith"') ?? false);
    fill(frame, result ? h("img", { src: pictureURL(result.svg.replace("</style>", hairlines + "</style>")), alt: "" }) : icon("blocked"));
  }, { rootMargin: "200px" });
  sight.observe(frame);
  return frame;
}
