// Reads the log's data out of the page.

/** @import { PackedGrid, Sections, Way } from "./schema.js" */

/** @type {Way[]} */
export const WAYS = ["read", "write"];
export const WAY_NAMES = { read: "Reads", write: "Writes" };

/** @type {Map<string, any>} */
const parsedSections = new Map();

/**
 * @template {keyof Sections} Name
 * @param {Name} name
 * @returns {Sections[Name]}
 */
export function sectionData(name) {
  if (!parsedSections.has(name)) {
    const text = document.getElementById(`data-${name}`)?.textContent;
    parsedSections.set(name, JSON.parse(text ?? ""));
  }
  return parsedSections.get(name);
}

/** @param {string} base64 */
export function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes.buffer;
}

/** Amounts in cells of equal size, starting at 0 on both axes. */
export class Grid {
  /** @param {PackedGrid} packed */
  constructor(packed) {
    this.columns = packed.size[0];
    this.rows = packed.size[1];
    this.stepX = packed.step[0];
    this.stepY = packed.step[1];
    this.cells = new Float64Array(this.columns * this.rows);
    let next = 0;
    for (const value of new Float32Array(bytesOf(packed.cells))) {
      if (value < 0) next -= value;
      else this.cells[next++] = value;
    }
  }

  /** The amount at a point. @param {number} x @param {number} y */
  at(x, y) {
    const column = Math.floor(x / this.stepX);
    if (column >= this.columns) return 0;
    return this.cells[Math.floor(y / this.stepY) * this.columns + column] ?? 0;
  }

  columnSums() {
    const sums = new Float64Array(this.columns);
    this.cells.forEach((value, i) => (sums[i % this.columns] += value));
    return sums;
  }
}

/** @param {Iterable<number>} values */
export function greatest(values) {
  let most = 0;
  for (const value of values) most = Math.max(most, value);
  return most;
}

/** The layers that read or wrote anything. */
export function busyLayers() {
  const { layers } = sectionData("summary");
  return layers.filter((layer) => WAYS.some((way) => layer[way].bytes || layer[way].calls));
}

export function rankCount() {
  return Math.max(sectionData("summary").ranks ?? 1, 1);
}

/** How far the hosts' clocks may differ, for a picture that sets their times side by side. */
export function clocksNote() {
  return sectionData("summary").notes.find((note) => note.kind === "clocks")?.text ?? "";
}
