// The matrix of who sends to whom, beside the busiest pairs.
import { chart, chartFrame } from "./chart.js";
import { Grid, sectionData } from "./data.js";
import { chooser, make } from "./dom.js";
import { counted, formatBytes, formatCount } from "./format.js";
import { gridPainter, rampKey, scaleOf } from "./painters.js";
import { bandAt, rankAxis } from "./ranks.js";
import { columnsOf, TreeTable } from "./table.js";
import { absenceOf, tableNotes } from "./topic.js";

/** @import { PackedGrid } from "./schema.js" */

/** @param {PackedGrid | null} packed @param {(amount: number) => string} format */
function peerMatrix(packed, format) {
  if (!packed) return make("p", "aside", "None between known ranks.");
  const grid = new Grid(packed);
  const x = rankAxis("Receiving rank", grid.stepX, grid.columns);
  const y = rankAxis("Sending rank", grid.stepY, grid.rows);
  const { low, high } = scaleOf(grid);
  /** @type {import("./chart.js").Drawing} */
  const drawing = {
    label: "Traffic between ranks",
    x,
    y,
    cell: [grid.stepX, grid.stepY],
    paint: gridPainter(grid, x, y, "accent"),
    describe: (to, from) =>
      `From ${bandAt(y, grid.stepY, from).name} to ${bandAt(x, grid.stepX, to).name}: ${format(grid.at(to, from))}`,
  };
  const caption = make(
    "figcaption",
    "",
    rampKey("accent", format(low), format(high)),
    grid.stepX > 1 && `${formatCount(grid.stepX)} ranks to a row and column`,
  );
  const frame = chartFrame([x, y], (readout) => chart(drawing, readout, "square"));
  return make("figure", "", caption, frame);
}

export function peersSection() {
  const peers = sectionData("peers");
  if (!peers.row_count) return absenceOf(peers);
  const matrix = chooser("Measure", ["Bytes", "Messages"], (index) =>
    index
      ? peerMatrix(peers.messages, (count) => counted(count, "message"))
      : peerMatrix(peers.bytes, formatBytes),
  );
  const pairs = peers.rows.map((row) => ({ row, label: `${row.from ?? "?"} → ${row.to ?? "?"}` }));
  const table = new TreeTable("Pair", columnsOf(peers, peers.rows, "from", "to"), pairs);
  const both = make("div", "columns", matrix, table.element);
  return make("div", "", both, tableNotes("peers", peers));
}
