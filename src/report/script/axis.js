// An axis: the part of its range that is in view, and where its ticks go.
import { BYTE_UNITS } from "./format.js";

/** @typedef {"seconds" | "bytes" | "rate" | "ranks"} Quantity */

/** The unit for values up to `top`, and its size. @type {(of: Quantity, top: number) => [string, number]} */
const unitFor = (of, top) => {
  if (of === "ranks") return ["", 1];
  if (of === "seconds") return top >= 1 ? ["s", 1] : top >= 1e-3 ? ["ms", 1e-3] : ["µs", 1e-6];
  const power = Math.min(Math.max(Math.floor(Math.log2(top) / 10), 0), BYTE_UNITS.length - 1);
  return [BYTE_UNITS[power] + (of === "rate" ? "/s" : ""), 1024 ** power];
};

/** Charts that share an axis zoom together. */
export class Axis {
  /**
   * @param {string} name
   * @param {Quantity} quantity
   * @param {number} end
   * @param {number} least the narrowest view; by default the axis does not zoom
   */
  constructor(name, quantity, end, least = end, start = 0) {
    this.name = name;
    this.quantity = quantity;
    this.from = this.start = start;
    this.to = this.end = end > start ? end : start + 1;
    this.least = Math.min(least > 0 ? least : Infinity, this.span);
  }

  get span() {
    return this.to - this.from;
  }

  /** Where a value lies in the view, from 0 to 1. @param {number} value */
  place(value) {
    return (value - this.from) / this.span;
  }

  /** @param {number} place */
  value(place) {
    return this.from + place * this.span;
  }

  /** @param {number} from @param {number} to */
  show(from, to) {
    const span = Math.min(Math.max(to - from, this.least), this.end - this.start);
    this.from = Math.max(Math.min((from + to - span) / 2, this.end - span), this.start);
    this.to = this.from + span;
  }

  /** @param {number} factor of the span @param {number} place which stays where it is */
  zoom(factor, place) {
    const span = Math.max(this.span * factor, this.least);
    const from = this.value(place) - place * span;
    this.show(from, from + span);
  }

  get title() {
    const [unit] = unitFor(this.quantity, this.to);
    return unit ? `${this.name} (${unit})` : this.name;
  }

  /** Round values, about `most` at most. A rank's tick is in the middle of its band. @param {number} most */
  ticks(most) {
    const [, size] = unitFor(this.quantity, this.to);
    const isRanks = this.quantity === "ranks";
    const rough = this.span / size / Math.max(most, 2);
    const decade = 10 ** Math.floor(Math.log10(rough));
    const step = isRanks
      ? 2 ** Math.max(Math.ceil(Math.log2(rough)), 0)
      : decade * ([1, 2, 5].find((each) => each * decade >= rough) ?? 10);
    const decimals = Math.min(Math.max(Math.ceil(-Math.log10(step) - 1e-9), 0), 12);
    const first = Math.floor(this.from / size / step);
    return Array.from({ length: Math.ceil(most) + 4 }, (_, i) => (first + i) * step)
      .map((value) => ({
        place: this.place(value * size + (isRanks ? 0.5 : 0)),
        label: value.toFixed(decimals),
      }))
      .filter((tick) => tick.place >= 0 && tick.place <= 1);
  }
}
