// The rows of a table as a tree, which can be searched and sorted.

/** @import { Child } from "./dom.js" */
/** @import { Row } from "./schema.js" */

/**
 * @typedef {object} Branch
 * @property {Row} row
 * @property {string} label
 * @property {string} [text] what a search looks in, if more than the label
 * @property {string} [tag] a remark beside the label
 * @property {Branch[]} [children]
 * @property {number} [unlisted] how many more it holds than its children show
 * @property {() => Child} [detail]
 * @property {boolean} [isOpen]
 */

/** Nests rows that follow their parents. @param {Branch[]} branches */
export function nested(branches) {
  /** @type {Branch[]} */
  const roots = [];
  /** @type {Branch[]} */
  const path = [];
  for (const branch of branches) {
    path.length = Math.min(branch.row.depth ?? 0, path.length);
    const parent = path.at(-1);
    if (parent) parent.isOpen = path.length < 5;
    (parent ? (parent.children ??= []) : roots).push(branch);
    path.push(branch);
  }
  return roots;
}

/**
 * The branches that hold every word, and those above them, opened. A star parts words too, so a
 * pattern finds its files.
 * @param {Branch[]} branches @param {string} query
 * @returns {Branch[]}
 */
export function matching(branches, query) {
  const words = query.toLowerCase().split(/[\s*]+/);
  if (!words.join("")) return branches;
  return branches.flatMap((branch) => {
    const text = (branch.text ?? branch.label).toLowerCase();
    if (words.every((word) => text.includes(word))) return [{ ...branch }];
    const children = matching(branch.children ?? [], query);
    if (children.length)
      return [{ ...branch, children, isOpen: true, unlisted: 0, detail: undefined }];
    // A file that is not listed may still belong to a series that is.
    const stems = words.flatMap((word) => word.split(/\d+/)).filter(Boolean);
    const mayHold = branch.unlisted && branch.label.includes("*") && stems.length > 0;
    return mayHold && stems.every((stem) => text.includes(stem)) ? [{ ...branch, children }] : [];
  });
}

const naturalOrder = new Intl.Collator("en", { numeric: true });

/**
 * Empty and unknown cells come last either way.
 * @param {Branch[]} branches @param {string | null} key or null for the label @param {number} sign
 */
export function sorted(branches, key, sign) {
  return [...branches].sort((first, second) => {
    const [a, b] = [first, second].map((each) => (key ? each.row[key] : each.label) ?? null);
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    return sign * (typeof a === "string" ? naturalOrder.compare(a, b) : a - b);
  });
}
