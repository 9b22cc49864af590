// MPI's functions and call sites, opening onto their message sizes and their time by rank.
import { Axis } from "./axis.js";
import { chart, chartFrame } from "./chart.js";
import { greatest, Grid } from "./data.js";
import { make } from "./dom.js";
import { formatSeconds } from "./format.js";
import { barPainter } from "./painters.js";
import { bandAt, rankAxis } from "./ranks.js";
import { histogram } from "./sizes.js";
import { linesOf, topicTable } from "./topic.js";

/** @import { PackedGrid, Row } from "./schema.js" */

/** @param {PackedGrid} packed */
function timeByRank(packed) {
  const { cells, columns, stepX } = new Grid(packed);
  const x = rankAxis("Rank", stepX, columns);
  const means = cells.map((seconds, i) => seconds / bandAt(x, stepX, i * stepX).size);
  const y = new Axis(stepX > 1 ? "Mean time" : "Time", "seconds", 1.1 * greatest(means));
  const label = "Time by rank";
  /** @param {number} rank */
  const describe = (rank) =>
    `${bandAt(x, stepX, rank).name}: ${formatSeconds(means[Math.floor(rank / stepX)] ?? 0)}`;
  const drawing = { label, x, y, paint: barPainter(means, stepX, x, y, "mpi"), describe };
  const frame = chartFrame([x], (readout) =>
    chart({ ...drawing, cell: [stepX, 0] }, readout, "low"),
  );
  return make("figure", "", make("figcaption", "", make("strong", "", label)), frame);
}

/** @param {Row} row */
function callBranch(row) {
  const sizes = { name: "Transfers", colour: "mpi", counts: row.calls_by_size ?? [] };
  if (!row.seconds_by_rank && !sizes.counts.some(Boolean)) return {};
  const detail = () =>
    make(
      "div",
      "columns",
      row.seconds_by_rank && timeByRank(row.seconds_by_rank),
      histogram("Message sizes", [sizes]),
      linesOf(row),
    );
  return { detail };
}

export function callsSection() {
  return topicTable("calls", "name", callBranch);
}

export function sitesSection() {
  return topicTable("sites", "name", callBranch);
}
