// Quantities as text, in the words of the terminal (src/base/format.c).

/** @import { Figure } from "./schema.js" */

export const BYTE_UNITS = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
const grouping = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });

/** @param {number} value */
function threeDigits(value) {
  return value.toFixed(value < 9.995 ? 2 : value < 99.95 ? 1 : 0);
}

/** @param {Figure} count */
export function formatCount(count) {
  return count === null ? "unknown" : grouping.format(count);
}

/** @param {Figure} count @param {string} noun */
export function counted(count, noun, plural = `${noun}s`) {
  return `${formatCount(count)} ${count === 1 ? noun : plural}`;
}

/** @param {Figure} bytes */
export function formatBytes(bytes) {
  if (bytes === null) return "unknown";
  let unit = 0;
  for (; bytes >= 1023.5 && unit + 1 < BYTE_UNITS.length; unit++) bytes /= 1024;
  const isWhole = unit === 0 && (bytes >= 10 || Number.isInteger(bytes));
  return `${isWhole ? Math.round(bytes) : threeDigits(bytes)} ${BYTE_UNITS[unit]}`;
}

/** @param {Figure} perSecond */
export function formatRate(perSecond) {
  return perSecond === null ? "unknown" : `${formatBytes(perSecond)}/s`;
}

/** @param {Figure} seconds */
export function formatSeconds(seconds) {
  if (seconds === null) return "unknown";
  if (seconds === 0) return "0 s";
  if (seconds < 999.5e-9) return `${Math.round(seconds * 1e9)} ns`;
  if (seconds < 999.5e-6) return `${threeDigits(seconds * 1e6)} µs`;
  if (seconds < 999.5e-3) return `${threeDigits(seconds * 1e3)} ms`;
  if (seconds < 59.95) return `${threeDigits(seconds)} s`;
  /** @type {(small: number, per: number, big: string, unit: string) => string} */
  const pair = (small, per, big, unit) =>
    `${Math.floor(small / per)} ${big} ${String(small % per).padStart(2, "0")} ${unit}`;
  if (seconds < 3599.5) return pair(Math.round(seconds), 60, "min", "s");
  if (seconds < 86370) return pair(Math.round(seconds / 60), 60, "h", "min");
  return pair(Math.round(seconds / 3600), 24, "d", "h");
}

/** @param {Figure} fraction */
export function formatShare(fraction) {
  if (fraction === null) return "unknown";
  if (fraction < 0.0005) return fraction > 0 ? "<0.1%" : "0%";
  return `${(fraction * 100).toFixed(fraction < 0.0995 ? 1 : 0)}%`;
}

/** @param {string} kind of a table's column @param {any} value */
export function formatCell(kind, value) {
  /** @type {Record<string, (value: Figure) => string>} */
  const formats = {
    count: formatCount,
    bytes: formatBytes,
    seconds: formatSeconds,
    share: formatShare,
  };
  return value === undefined ? "" : (formats[kind]?.(value) ?? String(value ?? "unknown"));
}

/** @param {number} first @param {number} last */
export function formatRanks(first, last) {
  return last > first ? `ranks ${first}–${last}` : `rank ${first}`;
}

/** Spells out what could hide or reorder the text around it. @param {string} text */
export function visible(text) {
  return text.replace(/[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu, (character) => {
    const code = character.charCodeAt(0).toString(16).padStart(2, "0");
    const named = { "\n": "\\n", "\t": "\\t", "\r": "\\r" }[character];
    return named ?? (code.length > 2 ? `\\u${code.padStart(4, "0")}` : `\\x${code}`);
  });
}
