// Makes elements. Strings only ever become text nodes.
import { visible } from "./format.js";

/** @import { Note } from "./schema.js" */
/** @typedef {Node | string | null | undefined | false} Child */

/** @param {Element} parent @param {Child[]} children */
export function fill(parent, ...children) {
  const present = children.filter((child) => typeof child === "string" || child instanceof Node);
  parent.replaceChildren(...present.map((each) => (each instanceof Node ? each : visible(each))));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} classes
 * @param {Child[]} children
 */
export function make(tag, classes = "", ...children) {
  const element = document.createElement(tag);
  if (classes) element.className = classes;
  fill(element, ...children);
  return element;
}

/**
 * @template {Element} Kind
 * @param {Kind} element
 * @param {Record<string, string | number | boolean>} attributes
 */
export function having(element, attributes) {
  for (const [name, value] of Object.entries(attributes))
    element.setAttribute(name, visible(String(value)));
  return element;
}

/** @param {string} classes @param {() => void} act @param {Child[]} children */
export function button(classes, act, ...children) {
  const element = make("button", classes, ...children);
  element.addEventListener("click", act);
  return element;
}

/** @param {number} fraction */
export function percent(fraction) {
  return `${100 * Math.min(Math.max(fraction, 0), 1)}%`;
}

/** A bar that covers part of its track. @param {number} length */
export function meter(length, colour = "accent", start = 0) {
  const bar = make("span", `paint-${colour}`);
  bar.style.width = percent(length);
  bar.style.marginLeft = percent(start);
  return make("span", "meter", length > 0 && bar);
}

/** @param {string} colour @param {string} label */
export function swatch(colour, label) {
  return make("span", "key", make("span", `swatch paint-${colour}`), label);
}

/** @param {Note[]} notes */
export function noteList(notes) {
  const items = notes.map((note) => make("li", "", note.text));
  return items.length > 0 && make("ul", "notes", ...items);
}

/**
 * One view of several, chosen by buttons or, if there are many, from a list.
 * @param {string} label
 * @param {string[]} names
 * @param {(index: number) => Child} view
 */
export function chooser(label, names, view, first = 0) {
  const panel = make("div");
  const buttons = names.map((name, i) => button("", () => choose(i), name));
  const list = make("select", "", ...names.map((name) => make("option", "", name)));
  /** @param {number} index */
  function choose(index) {
    buttons.forEach((each, i) => having(each, { "aria-pressed": i === index }));
    list.selectedIndex = index;
    fill(panel, view(index));
  }
  list.addEventListener("change", () => choose(list.selectedIndex));
  choose(first);
  const group = having(make("div", "choices", ...buttons), { role: "group" });
  const control = names.length > 8 || names.join("").length > 60 ? list : group;
  return make("div", "chooser", having(control, { "aria-label": label }), panel);
}
