// The maps of rank by time: for each layer, one of reads and one of writes.
import { Axis } from "./axis.js";
import { chart, chartFrame } from "./chart.js";
import { clocksNote, greatest, Grid, sectionData, WAY_NAMES, WAYS } from "./data.js";
import { chooser, make, swatch } from "./dom.js";
import { counted, formatBytes, formatRate, formatSeconds } from "./format.js";
import { barPainter, gridPainter, rampKey, scaleOf } from "./painters.js";
import { bandAt, rankAxis } from "./ranks.js";

/** @import { PackedGrid, Way } from "./schema.js" */

/** @type {Record<string, string>} */
const SOURCES = {
  trace: "From the trace of every call.",
  "heat map": "From the log's heat map.",
  timestamps:
    "An estimate: the log has no heat map of this layer, so each file's bytes are spread evenly from its first access to its last, and a shared file's over the ranks, but for the slowest.",
};

/**
 * @param {string} layer @param {Way} way @param {PackedGrid} packed
 * @param {Axis} x @param {Axis} y @param {HTMLElement} readout
 */
function activityMap(layer, way, packed, x, y, readout) {
  const grid = new Grid(packed);
  const { stepX, stepY } = grid;
  const rates = grid.columnSums().map((bytes) => bytes / stepX);
  // Per rank, so that a short last band does not look idle.
  grid.cells = grid.cells.map(
    (bytes, i) => bytes / stepX / bandAt(y, stepY, Math.floor(i / grid.columns) * stepY).size,
  );
  const label = `${layer} ${way}s`;
  /** @param {number} time */
  const when = (time) => `${label} at ${formatSeconds(Math.floor(time / stepX) * stepX)}`;
  const rate = new Axis("Sum", "rate", 1.1 * greatest(rates));
  const { low, high } = scaleOf(grid);
  const total = chart(
    {
      label: `${label} of all ranks over time`,
      x,
      y: rate,
      cell: [stepX, 0],
      paint: barPainter(rates, stepX, x, rate, way),
      describe: (time) =>
        `${when(time)}, all ranks: ${formatRate(rates[Math.floor(time / stepX)] ?? 0)}`,
    },
    readout,
    "strip",
  );
  const map = chart(
    {
      label: `${label} by rank and time`,
      x,
      y,
      cell: [stepX, stepY],
      paint: gridPainter(grid, x, y, way),
      describe(time, rank) {
        const { name, size } = bandAt(y, stepY, rank);
        const each = grid.at(time, rank);
        return `${when(time)}, ${name}: ${formatBytes(each * size * stepX)} in ${formatSeconds(stepX)}, ${formatRate(each)} a rank`;
      },
    },
    readout,
    y.end <= 8 ? "map low" : "map",
  );
  const caption = make(
    "figcaption",
    "",
    make("strong", "", swatch(way, `${WAY_NAMES[way]}, ${formatBytes(packed.total)}`)),
    rampKey(way, formatRate(low), `${formatRate(high)} a rank`),
  );
  return make("figure", "", caption, total, map);
}

/** A heat map may have more bytes than the files' records, and timestamps fewer.
 * @param {string} layer @param {Way} way @param {PackedGrid | null} packed */
function mismatchOf(layer, way, packed) {
  const recorded = sectionData("summary").layers.find(({ name }) => name === layer)?.[way].bytes;
  if (!packed) return recorded ? `The log does not tell when the ${way}s were.` : `No ${way}s.`;
  return typeof recorded === "number" && Math.abs(packed.total - recorded) > 0.01 * recorded
    ? `The map has ${formatBytes(packed.total)} of ${way}s, and the files' records ${formatBytes(recorded)}.`
    : "";
}

export function activitySection() {
  const layers = sectionData("activity");
  const grids = layers.flatMap((layer) => WAYS.flatMap((way) => layer[way] ?? []));
  if (!grids.length) return "The log does not tell when bytes were read or written.";
  const wall = sectionData("summary").wall_seconds ?? 0;
  const end = Math.max(wall, ...grids.map(({ size, step }) => (size[0] - 0.5) * step[0]));
  const x = new Axis("Time", "seconds", end, 2 * Math.min(...grids.map(({ step }) => step[0])));
  const tallest = grids.reduce((a, b) => (b.size[1] * b.step[1] > a.size[1] * a.step[1] ? b : a));
  const y = rankAxis("Rank", tallest.step[1], tallest.size[1]);

  /** @param {number} index */
  function view(index) {
    const layer = layers[index];
    const band = greatest(WAYS.map((way) => layer[way]?.step[1] ?? 1));
    const remarks = [
      ...WAYS.map((way) => mismatchOf(layer.name, way, layer[way])),
      SOURCES[layer.source],
      band > 1 ? `Each row is ${counted(band, "rank")}.` : "",
      clocksNote(),
      "Shades are on a logarithmic scale.",
    ];
    const frame = chartFrame([x, y], (readout) => {
      const maps = WAYS.map(
        (way) => layer[way] && activityMap(layer.name, way, layer[way], x, y, readout),
      );
      return make("div", "columns", ...maps);
    });
    return make("div", "", frame, make("p", "aside", remarks.join(" ")));
  }
  const bytes = layers.map((layer) => (layer.read?.total ?? 0) + (layer.write?.total ?? 0));
  const names = layers.map((layer) => layer.name);
  return chooser("Layer", names, view, bytes.indexOf(greatest(bytes)));
}
