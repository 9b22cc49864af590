// Light or dark: as the system prefers, until the reader chooses.
import { repaintCharts } from "./chart.js";
import { button, fill } from "./dom.js";

export function themeButton() {
  const root = document.documentElement;
  const preference = matchMedia("(prefers-color-scheme: dark)");
  const element = button("theme", () => setDark(!root.classList.contains("dark")));
  /** @param {boolean} isDark */
  function setDark(isDark) {
    root.classList.toggle("dark", isDark);
    fill(element, isDark ? "Light theme" : "Dark theme");
    repaintCharts();
  }
  preference.addEventListener("change", () => setDark(preference.matches));
  setDark(preference.matches);
  return element;
}
