import { h, icon } from "./dom.js";

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

/**
 * The user's choice against the system's. A sandboxed report has no storage.
 * @param {string} [choice]
 */
function storedTheme(choice) {
  try {
    if (choice !== undefined) localStorage.setItem("theme", choice);
    return localStorage.getItem("theme") ?? "";
  } catch {
    return choice ?? "";
  }
}

/** @param {string} choice */
function applyTheme(choice) {
  document.documentElement.classList.toggle("dark", choice ? choice === "dark" : systemIsDark.matches);
}

/** Applies the theme, and returns the button that changes it. */
export function themeSwitch() {
  applyTheme(storedTheme());
  systemIsDark.addEventListener("change", () => applyTheme(storedTheme()));
  const onclick = () => {
    const dark = !document.documentElement.classList.contains("dark");
    applyTheme(storedTheme(dark === systemIsDark.matches ? "" : dark ? "dark" : "light"));
  };
  return h("button", { class: "tool", title: "Light or dark", "aria-label": "Light or dark", onclick }, icon("theme"));
}
