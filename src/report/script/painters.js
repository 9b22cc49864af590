// Paints grids as shades, and lists as bars.
import { themeColour } from "./chart.js";
import { greatest } from "./data.js";
import { make } from "./dom.js";

/** @import { Axis } from "./axis.js" */
/** @import { Grid } from "./data.js" */

const SHADES = 255;
// So that one busy rank among thousands can be seen.
const LEAST_PIXELS = 2;

/** The pixels that cover part of an axis. @type {(axis: Axis, from: number, to: number, pixels: number) => number[]} */
export const pixelSpan = (axis, from, to, pixels) => {
  if (to < axis.from || from >= axis.to) return [0, 0];
  const start = Math.min(Math.round(axis.place(from) * pixels), pixels - LEAST_PIXELS);
  const end = Math.max(Math.round(axis.place(to) * pixels), start + LEAST_PIXELS);
  return [Math.max(start, 0), Math.min(end, pixels)];
};

/** Four bytes for each shade. Lightness alone orders them, so no hue need be told apart. @param {string} colour */
export function shadesOf(colour) {
  const context = new OffscreenCanvas(SHADES + 1, 1).getContext("2d");
  if (!context) return new Uint8ClampedArray();
  const ramp = context.createLinearGradient(0, 0, SHADES + 1, 0);
  [`${colour}-low`, colour, `${colour}-high`].forEach((name, i) =>
    ramp.addColorStop(i / 2, themeColour(name)),
  );
  context.fillStyle = ramp;
  context.fillRect(0, 0, SHADES + 1, 1);
  return context.getImageData(0, 0, SHADES + 1, 1).data;
}

/** @param {string} colour @param {string} low @param {string} high */
export function rampKey(colour, low, high) {
  return make("span", "key", low, make("span", `ramp paint-${colour}`), high);
}

/** A logarithmic scale over one to four decades. @param {Grid} grid */
export function scaleOf(grid) {
  const high = greatest(grid.cells);
  const least = grid.cells.reduce((low, each) => (each > 0 && each < low ? each : low), high / 10);
  return { low: Math.max(least, high / 1e4), high };
}

/**
 * Where cells share a pixel, the greatest shows.
 * @param {Grid} grid @param {Axis} x @param {Axis} y @param {string} colour
 * @returns {(context: CanvasRenderingContext2D) => void}
 */
export function gridPainter(grid, x, y, colour) {
  const { low, high } = scaleOf(grid);
  const levels = Uint8Array.from(grid.cells, (each) =>
    each > 0 ? Math.max(Math.round((SHADES * Math.log(each / low)) / Math.log(high / low)), 1) : 0,
  );
  return (context) => {
    const { width, height } = context.canvas;
    const image = context.createImageData(width, height);
    const pixels = new Uint32Array(image.data.buffer);
    const shades = new Uint32Array(shadesOf(colour).buffer);
    const shown = new Uint8Array(pixels.length);
    const columns = Array.from({ length: grid.columns }, (_, i) =>
      pixelSpan(x, i * grid.stepX, (i + 1) * grid.stepX, width),
    );
    for (let row = 0; row < grid.rows; row++) {
      const [bottom, top] = pixelSpan(y, row * grid.stepY, (row + 1) * grid.stepY, height);
      for (let line = height - top; line < height - bottom; line++) {
        columns.forEach(([left, right], column) => {
          const level = levels[row * grid.columns + column];
          for (let at = line * width + left; level && at < line * width + right; at++)
            if (level > shown[at]) pixels[at] = shades[(shown[at] = level)];
        });
      }
    }
    context.putImageData(image, 0, 0);
  };
}

/**
 * @param {Float64Array} values @param {number} step @param {Axis} x @param {Axis} y @param {string} colour
 * @returns {(context: CanvasRenderingContext2D) => void}
 */
export function barPainter(values, step, x, y, colour) {
  return (context) => {
    const { width, height } = context.canvas;
    context.fillStyle = themeColour(colour);
    values.forEach((value, i) => {
      const [left, right] = pixelSpan(x, i * step, (i + 1) * step, width);
      const gap = x.quantity === "ranks" && right - left > 6 ? 2 : 0;
      context.fillRect(left, height, right - left - gap, -Math.ceil(y.place(value) * height));
    });
  };
}
