// Histograms of the sizes of accesses and messages.
import { busyLayers, greatest, sectionData, WAY_NAMES, WAYS } from "./data.js";
import { make, meter, swatch } from "./dom.js";
import { formatCount } from "./format.js";

const BOUNDS = "100 B,1 KiB,10 KiB,100 KiB,1 MiB,4 MiB,10 MiB,100 MiB,1 GiB".split(",");
const AUTOPERF_BOUNDS = "256 B,1 KiB,8 KiB,256 KiB,1 MiB".split(",");

/** @typedef {{name: string, colour: string, counts: number[]}} Series */

/** A table with bars, so that every count can be read. @param {string} title @param {Series[]} all */
export function histogram(title, all) {
  const series = all.filter(({ counts }) => counts.some((count) => count > 0));
  if (!series.length) return null;
  const most = greatest(series.flatMap(({ counts }) => counts));
  const bounds = series[0].counts.length > BOUNDS.length ? BOUNDS : AUTOPERF_BOUNDS;
  const classes = [...bounds.map((bound) => `≤ ${bound}`), `> ${bounds.at(-1)}`];
  const rows = classes.map((name, i) => {
    const cells = series.map(({ colour, counts }) => {
      const count = make("span", "", counts[i] > 0 ? formatCount(counts[i]) : "");
      return make("td", "", make("div", "", meter(counts[i] / most, colour), count));
    });
    return make("tr", "", make("th", "", name), ...cells);
  });
  const keys = series.map(({ name, colour }) => make("th", "text", swatch(colour, name)));
  return make(
    "table",
    "histogram",
    make("caption", "", title),
    make("thead", "", make("tr", "", make("th", "", "Size"), ...keys)),
    make("tbody", "", ...rows),
  );
}

export function sizesSection() {
  const histograms = sectionData("sizes").map((layer) =>
    histogram(
      layer.name,
      WAYS.map((way) => ({ name: WAY_NAMES[way], colour: way, counts: layer[way] })),
    ),
  );
  if (!histograms.some(Boolean)) return "The log counts no accesses by size.";
  const drawn = sectionData("sizes").flatMap(({ name }, i) => (histograms[i] ? [name] : []));
  const others = busyLayers().flatMap(({ name }) => (drawn.includes(name) ? [] : [name]));
  return make(
    "div",
    "",
    make("div", "columns", ...histograms),
    others.length > 0 && make("p", "aside", `The log counts no sizes for ${others.join(" or ")}.`),
  );
}
