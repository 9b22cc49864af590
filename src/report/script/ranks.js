// Axes of ranks, along which a large job's neighbours share a band.
import { Axis } from "./axis.js";
import { rankCount } from "./data.js";
import { formatRanks } from "./format.js";

/** @param {string} name @param {number} step ranks in a band @param {number} bands */
export function rankAxis(name, step, bands) {
  return new Axis(name, "ranks", Math.max(rankCount(), (bands - 1) * step + 1), step);
}

/** The last band may be short. @param {Axis} axis @param {number} step @param {number} value */
export function bandAt(axis, step, value) {
  const first = Math.floor(value / step) * step;
  const size = Math.max(Math.min(step, axis.end - first), 1);
  return { size, name: formatRanks(first, first + size - 1) };
}
