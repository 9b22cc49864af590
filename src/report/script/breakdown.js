// Where the wall time went, and what each layer moved.
import { busyLayers, greatest, rankCount, sectionData, WAY_NAMES, WAYS } from "./data.js";
import { make, meter, percent, swatch } from "./dom.js";
import { counted, formatBytes, formatRate, formatSeconds, formatShare } from "./format.js";

/** @import { Figure } from "./schema.js" */

/** @type {Record<string, string>} */
const PART_NAMES = {
  computing: "Computing",
  mpi: "MPI",
  io: "I/O",
  metadata: "Metadata",
};

/** @param {string} title @param {Record<string, Figure>} seconds of each part */
function timeBar(title, seconds) {
  /** @param {string} key */
  const nameOf = (key) =>
    key === "computing" && seconds.mpi === null ? "Not I/O" : PART_NAMES[key];
  const parts = Object.entries(seconds).flatMap(([key, time]) => (time ? [{ key, time }] : []));
  const whole = parts.reduce((sum, part) => sum + part.time, 0);
  const pieces = parts.map(({ key, time }) => {
    const piece = make("span", `paint-${key}`, time / whole >= 0.1 && formatShare(time / whole));
    piece.style.width = percent(time / whole);
    piece.title = `${nameOf(key)}: ${formatShare(time / whole)}`;
    return piece;
  });
  const keys = parts.map(({ key, time }) => swatch(key, `${nameOf(key)} ${formatSeconds(time)}`));
  return make(
    "div",
    "time-bar",
    make("h3", "", title),
    make("div", "pieces", ...pieces),
    make("div", "keys", ...keys),
  );
}

function timeBars() {
  const { split } = sectionData("summary");
  if (!split) return [make("p", "aside", "The log does not tell how the wall time divides.")];
  if (rankCount() === 1) return [timeBar("The job", split.mean)];
  const which = split.slowest_rank === null ? "" : ` (${split.slowest_rank})`;
  return [timeBar(`Slowest rank${which}`, split.slowest), timeBar("Mean rank", split.mean)];
}

function layerTable() {
  const layers = busyLayers();
  const most = greatest(layers.flatMap((layer) => WAYS.map((way) => layer[way].bytes ?? 0)));
  const rows = layers.map((layer) => {
    const cells = WAYS.map((way) => {
      const { bytes, calls, bytes_per_second: rate } = layer[way];
      if (!bytes && !calls) return make("td", "faint", "–");
      const pace = rate === null ? "" : `, ${formatRate(rate)}`;
      return make(
        "td",
        "",
        make("div", "", make("strong", "", formatBytes(bytes)), meter((bytes ?? 0) / most, way)),
        make("small", "", counted(calls, "call") + pace),
      );
    });
    return make("tr", "", make("th", "", layer.name), ...cells);
  });
  const keys = WAYS.map((way) => make("th", "", swatch(way, WAY_NAMES[way])));
  const head = make("thead", "", make("tr", "", make("th", "", "Layer"), ...keys));
  return rows.length > 0 && make("table", "layers", head, make("tbody", "", ...rows));
}

export function breakdownPanel() {
  const isEstimate = sectionData("summary").io.estimated;
  const title = make(
    "h2",
    "",
    "Where the time went",
    isEstimate && make("span", "tag", "estimated"),
  );
  return make("div", "card breakdown", title, ...timeBars(), layerTable());
}
