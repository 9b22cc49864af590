// A canvas with axes, a read-out of what is under the cursor, and buttons to zoom.
import { button, fill, having, make, percent } from "./dom.js";
import { steer } from "./steering.js";

/** @import { Axis } from "./axis.js" */
/** @import { Child } from "./dom.js" */

/**
 * @typedef {object} Drawing
 * @property {string} label for those who cannot see it
 * @property {Axis} x
 * @property {Axis} y
 * @property {(context: CanvasRenderingContext2D) => void} paint
 * @property {(x: number, y: number) => string} describe
 * @property {[number, number]} [cell] the least move of the cursor along each axis
 */

let isRepaintDue = false;

/** Before the next frame, repaints the charts whose view, size or colours have changed. */
export function repaintCharts() {
  if (isRepaintDue) return;
  isRepaintDue = true;
  requestAnimationFrame(() => {
    isRepaintDue = false;
    for (const plot of document.querySelectorAll(".plot")) plot.dispatchEvent(new Event("repaint"));
  });
}

/** @param {string} name of a colour in theme.css */
export function themeColour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

/** @param {HTMLElement} ruler @param {Axis} axis @param {"left" | "bottom"} side @param {number} most */
function putTicks(ruler, axis, side, most) {
  const ticks = axis.ticks(most).map(({ place, label }) => {
    const tick = make("span", "", label);
    tick.style[side] = percent(place);
    return tick;
  });
  fill(ruler, ...ticks);
}

/** @param {Drawing} drawing @param {HTMLElement} readout */
export function chart(drawing, readout, classes = "") {
  const { x, y } = drawing;
  const canvas = make("canvas");
  const plot = having(make("div", "plot", canvas), {
    tabindex: 0,
    role: "application",
    "aria-label": `${drawing.label}. Arrows move the cursor, plus and minus zoom, 0 resets.`,
  });
  const [titleY, ticksY, ticksX, titleX] = ["title-y", "ticks-y", "ticks-x", "title-x"].map(
    (name) => make("div", name),
  );
  let painted = "";
  function repaint() {
    const { clientWidth: width, clientHeight: height } = plot;
    const state = [width, height, x.from, x.to, y.from, y.to, themeColour("ink")].join();
    const context = canvas.getContext("2d");
    if (state === painted || !width || !height || !context) return;
    painted = state;
    Object.assign(canvas, { width, height });
    drawing.paint(context);
    putTicks(ticksX, x, "left", width / 64);
    putTicks(ticksY, y, "bottom", height / 30);
    fill(titleX, x.title);
    fill(titleY, y.title);
  }
  plot.addEventListener("repaint", repaint);
  new ResizeObserver(repaint).observe(plot);
  steer(plot, drawing, readout, repaintCharts);
  return make("div", `chart ${classes}`, titleY, ticksY, plot, ticksX, titleX);
}

/**
 * Charts above one read-out and one set of buttons.
 * @param {Axis[]} axes
 * @param {(readout: HTMLElement) => Child} charts
 */
export function chartFrame(axes, charts) {
  const readout = make("output", "", "Point to read a value, and drag to zoom.");
  /** @type {(text: string, label: string, factor: number) => HTMLElement} */
  const zoomButton = (text, label, factor) => {
    const zoom = () => {
      for (const axis of axes) {
        if (factor) axis.zoom(factor, 0.5);
        else axis.show(axis.start, axis.end);
      }
      repaintCharts();
    };
    return having(button("", zoom, text), { "aria-label": label });
  };
  const buttons = make(
    "div",
    "choices",
    zoomButton("+", "Zoom in", 0.5),
    zoomButton("−", "Zoom out", 2),
    zoomButton("Reset", "Reset zoom", 0),
  );
  return make("div", "", charts(readout), make("div", "chart-foot", readout, buttons));
}
