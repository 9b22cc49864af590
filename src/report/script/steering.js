// Moves a chart's cursor and view, by pointer and by keyboard.
import { fill, make, percent } from "./dom.js";

/** @import { Drawing } from "./chart.js" */

const LEAST_DRAG = 6;
const KEY_STRIDE = 1 / 50;
/** @type {Record<string, [number, number]>} The axis and the direction. */
const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowDown: [1, -1], ArrowUp: [1, 1] };
/** @type {Record<string, number>} */
const ZOOM_KEYS = { "+": 0.5, "=": 0.5, "-": 2 };

/**
 * @param {HTMLElement} plot
 * @param {Drawing} drawing
 * @param {HTMLElement} readout
 * @param {() => void} repaint
 */
export function steer(plot, drawing, readout, repaint) {
  const axes = [drawing.x, drawing.y];
  const [cursor, box] = [make("span", "cursor"), make("span", "selection")];
  plot.append(cursor, box);
  // Both are places in the view, from 0 to 1.
  let at = [0.5, 0.5];
  /** @type {number[] | null} */
  let anchor = null;

  /** @param {number[]} places */
  function moveTo(places) {
    at = places.map((place) => Math.min(Math.max(place, 0), 1 - 1e-9));
    Object.assign(cursor.style, { left: percent(at[0]), bottom: percent(at[1]) });
    fill(readout, drawing.describe(axes[0].value(at[0]), axes[1].value(at[1])));
  }

  /** @param {MouseEvent} event */
  function follow(event) {
    const { left, bottom, width, height } = plot.getBoundingClientRect();
    moveTo([(event.clientX - left) / width, (bottom - event.clientY) / height]);
  }

  /** An axis along which the pointer has hardly moved keeps its view. @param {number[]} from */
  function dragged(from) {
    return [plot.clientWidth, plot.clientHeight].map((pixels, i) =>
      Math.abs(at[i] - from[i]) * pixels < LEAST_DRAG
        ? [0, 1]
        : [Math.min(at[i], from[i]), Math.max(at[i], from[i])],
    );
  }

  function endDrag() {
    anchor = null;
    box.style.display = "";
  }

  function reset() {
    for (const axis of axes) axis.show(axis.start, axis.end);
    repaint();
  }

  /** @param {number} factor */
  function zoom(factor) {
    axes.forEach((axis, i) => axis.zoom(factor, at[i]));
    repaint();
  }

  /** At the edge, or with Shift, the view moves instead. @type {(i: number, sign: number, pans: boolean) => void} */
  const step = (i, sign, pans) => {
    const axis = axes[i];
    const stride = sign * Math.max(pans ? 0.25 : KEY_STRIDE, (drawing.cell?.[i] ?? 0) / axis.span);
    if (pans || at[i] + stride < 0 || at[i] + stride >= 1)
      axis.show(axis.value(stride), axis.value(1 + stride));
    else at[i] += stride;
    repaint();
  };

  plot.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    follow(event);
    anchor = at;
    plot.setPointerCapture(event.pointerId);
  });
  plot.addEventListener("pointermove", (event) => {
    follow(event);
    if (!anchor) return;
    const [[left, right], [bottom, top]] = dragged(anchor);
    const inset = [1 - top, 1 - right, bottom, left].map(percent).join(" ");
    Object.assign(box.style, { display: "block", inset });
  });
  plot.addEventListener("pointerup", () => {
    if (anchor)
      dragged(anchor).forEach(([a, b], i) => axes[i].show(axes[i].value(a), axes[i].value(b)));
    endDrag();
    repaint();
  });
  plot.addEventListener("pointercancel", endDrag);
  plot.addEventListener("dblclick", reset);
  plot.addEventListener(
    "wheel",
    (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      follow(event);
      zoom(event.deltaY < 0 ? 0.8 : 1.25);
    },
    { passive: false },
  );
  plot.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in ARROWS) step(...ARROWS[event.key], event.shiftKey);
    else if (event.key in ZOOM_KEYS) zoom(ZOOM_KEYS[event.key]);
    else if (event.key === "0" || event.key === "Escape") reset();
    else return;
    event.preventDefault();
    moveTo(at);
  });
}
