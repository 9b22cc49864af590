// Offset against time, for the costliest files of a trace.
import { Axis } from "./axis.js";
import { chart, chartFrame, themeColour } from "./chart.js";
import { bytesOf, clocksNote, greatest, rankCount, sectionData, WAY_NAMES, WAYS } from "./data.js";
import { chooser, make, swatch } from "./dom.js";
import { counted, formatBytes, formatRanks, formatSeconds } from "./format.js";
import { pixelSpan, rampKey, shadesOf } from "./painters.js";

/** @import { Plot } from "./schema.js" */
/** @typedef {ReturnType<typeof strokesOf>[number]} Stroke */

// In views: how near the cursor must be to a call to describe it.
const REACH = 0.03;
const OF_VIEWS = " A call through a view is drawn from its first byte, as if it had no gaps.";

/** The layout is that of struct weir_stroke. @param {Plot} plot */
function strokesOf(plot) {
  const numbers = new Float64Array(bytesOf(plot.strokes));
  return Array.from({ length: numbers.length / 8 }, (_, i) => {
    const [start, end, offset, endOffset, first, last, calls, way] = numbers.subarray(8 * i);
    return { start, end, offset, endOffset, first, last, calls, way: WAYS[way] };
  });
}

/** @param {Stroke} stroke */
function describeStroke({ start, end, offset, endOffset, first, last, calls, way }) {
  const what = `${counted(calls, way)} by ${formatRanks(first, last)}`;
  const where = `${calls > 1 ? "within " : ""}${formatBytes(endOffset - offset)}`;
  return `${what}: ${where} at offset ${offset}, at ${formatSeconds(start)} for ${formatSeconds(end - start)}`;
}

/** @param {Stroke[]} strokes @param {Axis} x @param {Axis} y @param {boolean} isByRank */
function offsetChart(strokes, x, y, isByRank) {
  const lastRank = Math.max(rankCount() - 1, 1);
  /** @param {CanvasRenderingContext2D} context */
  function paint(context) {
    const { width, height } = context.canvas;
    const colours = { read: themeColour("read"), write: themeColour("write") };
    const shades = shadesOf("accent");
    context.globalAlpha = 0.85;
    for (const stroke of strokes) {
      const [left, right] = pixelSpan(x, stroke.start, stroke.end, width);
      const [bottom, top] = pixelSpan(y, stroke.offset, stroke.endOffset, height);
      const shade = 4 * Math.round(255 * Math.min((stroke.first + stroke.last) / 2 / lastRank, 1));
      context.fillStyle = isByRank
        ? `rgb(${shades.subarray(shade, shade + 3).join()})`
        : colours[stroke.way];
      context.fillRect(left, height - top, right - left, top - bottom);
    }
  }
  /** @param {number} time @param {number} offset */
  function describe(time, offset) {
    const distances = strokes.map((each) =>
      Math.hypot(
        Math.max(each.start - time, time - each.end, 0) / x.span,
        Math.max(each.offset - offset, offset - each.endOffset, 0) / y.span,
      ),
    );
    const least = distances.reduce((a, b) => Math.min(a, b), REACH);
    const nearest = strokes[distances.indexOf(least)];
    return nearest ? describeStroke(nearest) : "No call here.";
  }
  const keys = isByRank
    ? [rampKey("accent", "rank 0", `rank ${lastRank}`)]
    : WAYS.map((way) => swatch(way, WAY_NAMES[way]));
  const drawing = { label: "Offset against time", x, y, paint, describe };
  const frame = chartFrame([x, y], (readout) => chart(drawing, readout, "tall"));
  return make("figure", "", make("figcaption", "keys", ...keys), frame);
}

/** @param {Plot} plot */
function offsetView(plot) {
  const strokes = strokesOf(plot);
  const start = strokes.reduce((least, each) => Math.min(least, each.start), Infinity);
  const end = greatest(strokes.map((each) => each.end));
  const x = new Axis("Time", "seconds", Math.max(end, start + 1e-6), 1e-6, start);
  const y = new Axis("Offset", "bytes", greatest(strokes.map((each) => each.endOffset)), 16);
  const colourings = rankCount() > 1 ? ["By direction", "By rank"] : ["By direction"];
  const joined = strokes.length < plot.calls ? " Calls that lie close together share a box." : "";
  const totals = `${counted(plot.calls, "call")} moved ${formatBytes(plot.bytes)} in ${formatSeconds(plot.seconds)}.`;
  return make(
    "div",
    "",
    chooser("Colour", colourings, (index) => offsetChart(strokes, x, y, index === 1)),
    make(
      "p",
      "aside",
      `${totals}${joined} ${clocksNote()}`.trimEnd(),
      plot.layer === "MPI-IO" && OF_VIEWS,
    ),
  );
}

export function offsetsSection() {
  const { traced, found, plots } = sectionData("offsets");
  if (!plots.length)
    return traced ? "No traced call has an offset." : "It takes a trace: use weir run --trace.";
  const names = plots.map((plot) => `${plot.layer}: ${plot.name}`);
  return make(
    "div",
    "",
    chooser("File", names, (index) => offsetView(plots[index])),
    found > plots.length &&
      make(
        "p",
        "aside",
        `Of ${found} files and layers in the trace, the list has the ${plots.length} costliest.`,
      ),
  );
}
