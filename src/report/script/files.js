// Files by folder and by the pattern of their names, each opening onto its layers.
import { sectionData } from "./data.js";
import { chooser, make, meter, swatch } from "./dom.js";
import { counted, formatSeconds } from "./format.js";
import { cellOf, columnsOf, TreeTable } from "./table.js";
import { absenceOf, linesOf, tableNotes } from "./topic.js";
import { sorted } from "./tree.js";

/** @import { Row } from "./schema.js" */
/** @import { Branch } from "./tree.js" */

const TASKS = ["read", "write", "metadata"];

/** @type {TreeTable | undefined} */
let fileTable;

/** @param {string} pattern */
export function findFiles(pattern) {
  fileTable?.find(pattern);
  fileTable?.search.focus();
}

/** @param {Row} layer @param {number} whole seconds */
function taskBar(layer, whole) {
  const parts = TASKS.map((task) => {
    const seconds = layer[`${task}_seconds`] ?? 0;
    const part = meter(seconds / whole, task).firstChild;
    if (part instanceof HTMLElement) part.title = `${task}: ${formatSeconds(seconds)}`;
    return part;
  });
  return make("span", "meter broad", ...parts);
}

/** @param {Row} row */
function layerStack(row) {
  /** @type {Row[]} */
  const layers = row.layers;
  const whole = Math.max(...layers.map((layer) => layer.seconds ?? 0));
  const columns = columnsOf(sectionData("files"), layers, "name");
  const head = make(
    "tr",
    "",
    make("th", "text", "Layer"),
    make("th", "text", ...TASKS.map((task) => swatch(task, task))),
    ...columns.map((column) => make("th", column.kind, column.heading)),
  );
  const rows = layers.map((layer) =>
    make(
      "tr",
      "",
      make("th", "text", layer.name),
      make("td", "", taskBar(layer, whole)),
      ...columns.map((column) => cellOf(column, layer)),
    ),
  );
  const table = make("table", "stack", make("thead", "", head), make("tbody", "", ...rows));
  return make("div", "", table, linesOf(row));
}

/** @param {Row} row @returns {Branch} */
function fileBranch(row, label = row.name) {
  return { row, label, text: row.name, tag: row.kind, detail: () => layerStack(row) };
}

/** @param {Row[]} rows @returns {Map<number, Row[]>} */
function byParent(rows) {
  const groups = new Map();
  for (const row of rows) {
    if (!groups.has(row.parent)) groups.set(row.parent, []);
    groups.get(row.parent).push(row);
  }
  return groups;
}

/** A folded name stands for files that were not counted. @param {Row} group */
function filesIn({ count, folded }) {
  if (!folded) return counted(count, "file");
  return count > folded ? `over ${counted(count - folded, "file")}` : "many files";
}

/** @param {Row} row @param {string} text @param {Branch[]} children @returns {Branch} */
function groupBranch(row, text, children) {
  const listed = children.reduce((sum, child) => sum + (child.row.count ?? 1), 0);
  return {
    row,
    label: row.name || "(no folder)",
    text,
    tag: filesIn(row),
    children: sorted(children, "share", -1),
    unlisted: row.count - listed,
  };
}

function folderBranches() {
  const { folders, series, rows } = sectionData("files");
  const [seriesOf, filesOf] = [byParent(series), byParent(rows)];
  const branches = folders.map((folder) => {
    const children = (seriesOf.get(folder.number) ?? []).map((each) => {
      const files = (filesOf.get(each.number) ?? []).map((file) =>
        fileBranch(
          file,
          file.name.startsWith(folder.name) ? file.name.slice(folder.name.length) : file.name,
        ),
      );
      if (each.count === 1 && files.length) return files[0];
      const group = groupBranch(each, folder.name + each.name, files);
      return { ...group, detail: () => layerStack(each) };
    });
    return groupBranch(folder, folder.name, children);
  });
  const ordered = sorted(branches, "share", -1);
  // The page starts with the costliest file, or series, in view.
  const [first] = ordered;
  const costliest = first?.children?.[0];
  if (costliest) first.isOpen = costliest.isOpen = true;
  return [...ordered, ...otherFolders()];
}

/** One row for the folders that the page has no room for. @returns {Branch[]} */
function otherFolders() {
  const { total, folders } = sectionData("files");
  const row = { ...total };
  for (const key of Object.keys(row).filter((each) => typeof row[each] === "number"))
    row[key] = Math.max(
      folders.reduce((rest, folder) => rest - (folder[key] ?? 0), row[key]),
      0,
    );
  return row.count ? [{ row, label: "Other folders", tag: filesIn(row) }] : [];
}

export function filesSection() {
  const files = sectionData("files");
  if (!files.row_count) return absenceOf(files);
  const columns = columnsOf(files, files.rows, "name", "kind");
  const views = chooser("Grouping", ["By folder and pattern", "Each file"], (index) => {
    const query = fileTable?.search.value ?? "";
    const roots = index ? files.rows.map((row) => fileBranch(row)) : folderBranches();
    fileTable = new TreeTable("File", columns, roots);
    fileTable.find(query);
    return fileTable.element;
  });
  return make("div", "", views, tableNotes("files", files));
}
