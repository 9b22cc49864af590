// The program's own structure: its regions, steps and processes, as trees with bars of time.
import { greatest, sectionData } from "./data.js";
import { make, meter } from "./dom.js";
import { formatSeconds } from "./format.js";
import { topicTable } from "./topic.js";

/** @import { Row } from "./schema.js" */
/** @import { Column } from "./table.js" */

export function regionsSection() {
  const whole = greatest(sectionData("regions").rows.map((row) => row.mean_seconds ?? 0));
  /** @type {Column} */
  const bar = {
    key: "mean_seconds",
    heading: `Mean, to ${formatSeconds(whole)}`,
    kind: "bar",
    draw: (row) => meter(row.mean_seconds / whole),
  };
  return topicTable("regions", "leaf", (row) => ({ text: row.name }), [bar]);
}

/** @param {"steps" | "processes"} name @returns {Column} */
function lifeColumn(name) {
  const { rows } = sectionData(name);
  const whole = greatest(rows.map((row) => (row.start_seconds ?? 0) + (row.elapsed_seconds ?? 0)));
  return {
    key: "start_seconds",
    heading: `Life, to ${formatSeconds(whole)}`,
    kind: "bar",
    draw: (row) => meter(row.elapsed_seconds / whole, "accent", row.start_seconds / whole),
  };
}

export function stepsSection() {
  /** @param {Row} file */
  const line = (file) => make("div", "", `${formatSeconds(file.io_seconds)} on ${file.name}`);
  /** @param {Row} row */
  const files = (row) => make("div", "lines", ...(row.files ?? []).map(line));
  return topicTable("steps", "name", (row) => ({ detail: () => files(row) }), [
    lifeColumn("steps"),
  ]);
}

export function processesSection() {
  return topicTable(
    "processes",
    "command",
    (row) => ({ tag: row.role === "launcher" ? row.role : "" }),
    [lifeColumn("processes")],
  );
}
