// The program's own structure: its regions and its processes, as trees with bars of time.
import { greatest, sectionData } from "./data.js";
import { meter } from "./dom.js";
import { formatSeconds } from "./format.js";
import { topicTable } from "./topic.js";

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

export function processesSection() {
  const { rows } = sectionData("processes");
  const whole = greatest(rows.map((row) => (row.start_seconds ?? 0) + (row.elapsed_seconds ?? 0)));
  /** @type {Column} */
  const life = {
    key: "start_seconds",
    heading: `Life, to ${formatSeconds(whole)}`,
    kind: "bar",
    draw: (row) => meter(row.elapsed_seconds / whole, "accent", row.start_seconds / whole),
  };
  return topicTable(
    "processes",
    "command",
    (row) => ({ tag: row.role === "launcher" ? row.role : "" }),
    [life],
  );
}
