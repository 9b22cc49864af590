// The first screen: the job, the verdict, the time breakdown and the top findings.
import { breakdownPanel } from "./breakdown.js";
import { sectionData } from "./data.js";
import { having, make, meter, noteList } from "./dom.js";
import { findingsPanel } from "./findings.js";
import { counted, formatSeconds } from "./format.js";

/** @import { Cost } from "./schema.js" */

function jobFacts() {
  const job = sectionData("summary");
  const start = new Date((job.start || NaN) * 1000).toJSON();
  const facts = [
    job.wall_seconds !== null && formatSeconds(job.wall_seconds),
    job.mpi || (job.ranks ?? 0) > 1 || job.processes === null
      ? counted(job.ranks, "rank")
      : counted(job.processes, "process", "processes"),
    (job.hosts ?? 0) > 1 && counted(job.hosts, "host"),
    job.files_touched !== null && counted(job.files_touched, "file"),
    start && `${start.slice(0, 16).replace("T", " ")} UTC`,
  ];
  const trouble = job.unfinished ? "Cut short" : !!job.status && `Exit status ${job.status}`;
  const command = job.command || job.log;
  return make(
    "div",
    "facts",
    having(make("code", "", command), { title: command }),
    ...facts.map((fact) => fact && make("span", "", fact)),
    trouble && make("span", "kind", trouble),
  );
}

/** @param {string} title @param {string} colour @param {({name: string} & Cost)[]} costs */
function costList(title, colour, costs) {
  const items = costs
    .filter((cost) => cost.seconds)
    .slice(0, 3)
    .map(({ name, seconds, share }) =>
      make(
        "li",
        "",
        having(make("span", "", make("bdi", "", name)), { title: name }),
        meter(share ?? 0, colour),
        formatSeconds(seconds),
      ),
    );
  return (
    items.length > 0 &&
    make("div", `costs ${colour}`, make("h2", "", title), make("ol", "", ...items))
  );
}

function costsPanel() {
  const { files, calls } = sectionData("summary");
  const sites = calls.map((call) => ({ ...call, name: call.site ?? call.function }));
  const named = files.map((file) => ({
    ...file,
    name: file.name + (file.folded ? " (many files)" : ""),
  }));
  const lists = [
    costList("Costliest files", "io", named),
    costList("Costliest MPI calls", "mpi", sites),
  ];
  return lists.some(Boolean) && make("div", "card", ...lists);
}

export function overviewSection() {
  const { verdict, notes, findings } = sectionData("summary");
  const right = findingsPanel();
  const list = noteList(notes.filter((note) => !note.finding));
  const caveats = list && make("div", "card", make("h2", "", "Keep in mind"), list);
  // The notes go where there is room.
  const isRightShort = findings.length < 2;
  const hasRoomForCosts = !findings.length || (isRightShort && !caveats);
  return make(
    "section",
    "overview",
    jobFacts(),
    make("h1", "", verdict),
    make(
      "div",
      "panels",
      breakdownPanel(),
      make("div", "", right, hasRoomForCosts && costsPanel(), isRightShort && caveats),
    ),
    !isRightShort && caveats,
  );
}
