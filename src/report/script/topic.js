// A topic of `weir show` as a table with its notes.
import { sectionData } from "./data.js";
import { make, noteList } from "./dom.js";
import { formatCount } from "./format.js";
import { columnsOf, TreeTable } from "./table.js";
import { nested } from "./tree.js";

/** @import { Row, Table, Topic } from "./schema.js" */
/** @import { Column } from "./table.js" */
/** @import { Branch } from "./tree.js" */

/** @param {Row} row */
export function linesOf(row) {
  /** @type {string[]} */
  const lines = row.lines ?? [];
  return lines.length > 0 && make("div", "lines", ...lines.map((line) => make("div", "", line)));
}

/** Why a table is empty. @param {Table} table */
export function absenceOf(table) {
  return table.notes.find((note) => note.kind === "no-data")?.text ?? "The log has none.";
}

/** What the table leaves out, and the notes that the first screen does not have.
 * @param {string} name @param {Table} table */
export function tableNotes(name, table) {
  const told = new Set(sectionData("summary").notes.map((note) => note.text));
  const notes = table.notes.filter((note) => !told.has(note.text));
  const shown = `${formatCount(table.rows.length)} of ${formatCount(table.row_count)}`;
  if (table.rows.length < table.row_count)
    notes.unshift({ kind: "cut", text: `The page lists ${shown}; weir show ${name} has all.` });
  return noteList(notes);
}

/**
 * @param {Topic} name
 * @param {string} key of the column that names a row
 * @param {(row: Row, index: number) => Partial<Branch>} [more]
 * @param {Column[]} [moreColumns]
 */
export function topicTable(name, key, more, moreColumns = []) {
  const table = sectionData(name);
  if (!table.row_count) return absenceOf(table);
  const columns = columnsOf(table, table.rows, key);
  const words = [key, ...columns.filter(({ kind }) => kind === "text").map((each) => each.key)];
  const branches = table.rows.map((row, index) => ({
    row,
    label: row[key] ?? "",
    text: [...words, "lines"].flatMap((each) => row[each] ?? []).join(" "),
    detail: row.lines && (() => linesOf(row)),
    ...more?.(row, index),
  }));
  const tree = new TreeTable(table.headings[key], [...columns, ...moreColumns], nested(branches));
  return make("div", "", tree.element, tableNotes(name, table));
}
