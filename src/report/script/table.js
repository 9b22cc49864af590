// A table whose rows can be sorted, searched and opened. Only a page of each list is drawn.
import { button, fill, having, make, meter } from "./dom.js";
import { counted, formatCell, formatCount } from "./format.js";
import { matching, sorted } from "./tree.js";

/** @import { Child } from "./dom.js" */
/** @import { Row, Table } from "./schema.js" */
/** @import { Branch } from "./tree.js" */
/** @typedef {{key: string, heading: string, kind: string, draw?: (row: Row) => Child}} Column */

const PAGE = 12;
const FURTHER_PAGE = 100;

/** The columns for people that some row has. @type {(table: Table, rows: Row[], ...except: string[]) => Column[]} */
export const columnsOf = (table, rows, ...except) =>
  Object.entries(table.headings)
    .filter(([key]) => !except.includes(key) && rows.some((row) => key in row))
    .map(([key, heading]) => ({ key, heading, kind: table.kinds[key] }));

/** @param {Column} column @param {Row} row */
export function cellOf({ key, kind, draw }, row) {
  if (draw) return make("td", kind, draw(row));
  const bar = key === "share" && typeof row.share === "number" && meter(row.share);
  const text = make("span", "", formatCell(kind, row[key]));
  return make("td", row[key] || kind === "number" ? kind : `${kind} faint`, bar, text);
}

export class TreeTable {
  /** @param {string} heading of the labels @param {Column[]} columns @param {Branch[]} roots */
  constructor(heading, columns, roots) {
    this.columns = columns;
    this.roots = this.found = roots;
    /** @type {{key: string | null, sign: number} | null} */
    this.order = null;
    /** @type {WeakMap<Branch[], number>} */
    this.limits = new WeakMap();
    /** @type {WeakMap<() => Child, Child>} */
    this.details = new WeakMap();
    this.body = make("tbody");
    this.headers = [{ key: null, heading, kind: "text" }, ...columns].map((column, i) => {
      const sort = () => this.sortBy(i, column.key, column.kind === "text" ? 1 : -1);
      return make("th", column.kind, button("", sort, column.heading));
    });
    this.search = having(make("input"), {
      type: "search",
      placeholder: "Search",
      "aria-label": `Search by ${heading.toLowerCase()}`,
    });
    this.search.addEventListener("input", () => this.find(this.search.value));
    const head = make("thead", "", make("tr", "", ...this.headers));
    const scroller = make("div", "scroller", make("table", "", head, this.body));
    this.element = make("div", "tree-table", this.search, scroller);
    this.draw();
  }

  /** @param {string} query */
  find(query) {
    this.search.value = query;
    this.found = matching(this.roots, query);
    this.draw();
  }

  /** @param {number} index @param {string | null} key @param {number} sign at first */
  sortBy(index, key, sign) {
    this.order = { key, sign: this.order?.key === key ? -this.order.sign : sign };
    for (const header of this.headers) header.ariaSort = null;
    this.headers[index].ariaSort = this.order.sign > 0 ? "ascending" : "descending";
    this.draw();
  }

  draw() {
    const rows = this.rowsOf(this.found, 0);
    fill(this.body, ...(rows.length ? rows : [this.wideRow(0, "faint", "Nothing matches.")]));
  }

  /** A button that changes only the rows after it, and keeps the focus at its place.
   * @param {string} classes @param {() => void} change @param {Child[]} children */
  control(classes, change, ...children) {
    const act = () => {
      const index = element.closest("tr")?.sectionRowIndex ?? 0;
      change();
      this.draw();
      const row = having(this.body.rows[index], { tabindex: -1 });
      (row.querySelector("button") ?? row).focus();
    };
    const element = button(classes, act, ...children);
    return element;
  }

  /** @param {number} depth @param {string} classes @param {Child} content */
  wideRow(depth, classes, content) {
    const cell = having(make("td", `wide ${classes}`, content), { colspan: this.headers.length });
    cell.style.setProperty("--depth", String(depth));
    return make("tr", "", cell);
  }

  /** Made once, so that what the reader chose in it outlasts a redrawing of the table.
   * @param {number} depth @param {() => Child} detail */
  detailRow(depth, detail) {
    if (!this.details.has(detail)) this.details.set(detail, make("div", "", detail()));
    return this.wideRow(depth, "detail", this.details.get(detail));
  }

  /** @param {Branch} branch @param {number} depth */
  branchRow(branch, depth) {
    const label = [make("bdi", "", branch.label), branch.tag && make("span", "tag", branch.tag)];
    const toggle = () => void (branch.isOpen = !branch.isOpen);
    const name =
      branch.detail || branch.children?.length
        ? having(this.control("toggle", toggle, ...label), { "aria-expanded": !!branch.isOpen })
        : make("span", "leaf", ...label);
    const cell = make("td", "name", name);
    cell.style.setProperty("--depth", String(depth));
    return make("tr", "branch", cell, ...this.columns.map((each) => cellOf(each, branch.row)));
  }

  /** @param {Branch[]} branches @param {number} depth @returns {HTMLElement[]} */
  rowsOf(branches, depth) {
    const limit = this.limits.get(branches) ?? PAGE;
    const ordered = this.order ? sorted(branches, this.order.key, this.order.sign) : branches;
    const rows = ordered.slice(0, limit).flatMap((branch) => {
      /** @type {HTMLElement[]} */
      const own = [this.branchRow(branch, depth)];
      if (!branch.isOpen) return own;
      if (branch.detail) own.push(this.detailRow(depth, branch.detail));
      own.push(...this.rowsOf(branch.children ?? [], depth + 1));
      if (branch.unlisted) {
        const text = `${counted(branch.unlisted, "cheaper file")} counted above, but not listed`;
        own.push(this.wideRow(depth + 1, "faint", text));
      }
      return own;
    });
    if (branches.length > limit) {
      const more = () => void this.limits.set(branches, limit + FURTHER_PAGE);
      const text = `Show more (${formatCount(branches.length - limit)} left)`;
      rows.push(this.wideRow(depth, "", this.control("link", more, text)));
    }
    return rows;
  }
}
