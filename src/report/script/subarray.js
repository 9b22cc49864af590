// A picture of a subarray in its array: a bar, a rectangle, or a box seen from a corner.
import { chooser, fill, having, make } from "./dom.js";
import { counted } from "./format.js";

/** @import { Row } from "./schema.js" */

const SIDE = 190;
const MARGIN = 26;
// How far the third dimension runs, across and up, for each unit of its length.
const SLANT = 0.4;

/** @param {string} tag @param {Record<string, string | number>} attributes */
function shape(tag, attributes, text = "") {
  const element = having(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);
  fill(element, text);
  return element;
}

/** @param {Row} node @param {number} chosen among its ranks */
function subarrayPicture(node, chosen) {
  /** The three fastest dimensions: across, down and deep. @param {number[]} list */
  const fastest = (list) => (node.order === "c" ? [...list].reverse() : list).slice(0, 3);
  const [sizes, subsizes] = [fastest(node.sizes), fastest(node.subsizes)];
  const longest = Math.max(...sizes, 1);
  const sides = sizes.map((size) => SIDE * Math.max(size / longest, 0.3));
  const [wide, high = 30, deep = 0] = sides;
  const [left, top] = [2 * MARGIN, MARGIN / 2 + SLANT * deep];

  /** Its front, top and right faces. @type {(starts: number[], lengths: number[], classes: string) => Element} */
  const box = (starts, lengths, classes) => {
    const [[x0, x1], [y0, y1] = [0, high], [z0, z1] = [0, 0]] = sides.map((side, i) => {
      const scale = side / Math.max(sizes[i], 1);
      return [starts[i] * scale, starts[i] * scale + Math.max(lengths[i] * scale, 1.5)];
    });
    /** @type {(x: number, y: number, z: number) => string} */
    const at = (x, y, z) => `${left + x + SLANT * z},${top + y - SLANT * z}`;
    const faces = [
      [at(x0, y0, z0), at(x1, y0, z0), at(x1, y1, z0), at(x0, y1, z0)],
      [at(x0, y0, z0), at(x0, y0, z1), at(x1, y0, z1), at(x1, y0, z0)],
      [at(x1, y0, z0), at(x1, y0, z1), at(x1, y1, z1), at(x1, y1, z0)],
    ];
    return shape("path", {
      class: classes,
      d: faces.map((face) => `M${face.join("L")}Z`).join(""),
    });
  };

  /** @type {Row[]} */
  const places = node.ranks;
  const said = `[${node.subsizes.join(", ")}] at [${places[chosen].starts.join(", ")}] in an array of [${node.sizes.join(", ")}]`;
  const picture = shape("svg", {
    width: left + wide + SLANT * deep + 2 * MARGIN,
    height: top + high + MARGIN,
    role: "img",
    "aria-label": said,
  });
  const labels = [
    { x: left + wide / 2, y: top + high + 17, "text-anchor": "middle" },
    { x: left - 6, y: top + high / 2 + 4, "text-anchor": "end" },
    {
      x: left + wide + (SLANT * deep) / 2 + 8,
      y: top + high - (SLANT * deep) / 2 + 10,
      "text-anchor": "start",
    },
  ];
  picture.append(
    box([0, 0, 0], sizes, "array"),
    ...places.map((place) => box(fastest(place.starts), subsizes, "others")),
    box(fastest(places[chosen].starts), subsizes, "chosen"),
    ...sizes.map((size, i) => shape("text", labels[i], i ? String(size) : `${size} elements`)),
  );
  const cut = node.sizes.length > 3 ? " Only the three fastest dimensions are drawn." : "";
  const others = node.trimmed?.ranks ?? 0;
  const rest = others > 0 && ` The picture leaves out ${counted(others, "more rank")}.`;
  const caption = make("p", "aside", `${said}. Memory runs across.${cut}`, rest);
  return make("div", "subarray", picture, caption);
}

/** @param {Row} node */
export function subarrayView(node) {
  /** @type {Row[]} */
  const places = node.ranks ?? [];
  const lists = [node.sizes, node.subsizes, ...places.map((place) => place.starts)];
  if (node.combiner !== "subarray" || !places.length || !lists.every(Array.isArray)) return null;
  const names = places.map((place) => `Rank ${place.world_rank}`);
  return chooser("Rank", names, (index) => subarrayPicture(node, index));
}
