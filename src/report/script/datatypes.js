// Derived datatypes as trees of constructors.
import { make } from "./dom.js";
import { counted, formatBytes } from "./format.js";
import { subarrayView } from "./subarray.js";
import { topicTable } from "./topic.js";

/** @import { Row } from "./schema.js" */

const NO_ARGUMENTS =
  "combiner bytes lower_bound extent pieces shortest longest ranks types trimmed";

/** @param {Row} node */
function measuresOf({ bytes, extent, pieces, shortest, longest }) {
  const lengths = [...new Set([shortest, longest])].map(formatBytes).join(" to ");
  const parts = pieces ? `, ${counted(pieces, "piece")} of ${lengths}` : "";
  return `size ${formatBytes(bytes)}, extent ${extent < 0 ? "-" : ""}${formatBytes(Math.abs(extent))}${parts}`;
}

/** @param {Row | null} node @param {HTMLElement[]} pictures which it adds to @returns {HTMLElement} */
function typeItem(node, pictures) {
  if (!node) return make("li", "faint", "not recorded");
  const picture = subarrayView(node);
  if (picture) pictures.push(picture);
  const given = Object.entries(node)
    .filter(([key]) => !NO_ARGUMENTS.split(" ").includes(key))
    .map(([key, value]) => `${key}=${Array.isArray(value) ? `[${value.join(", ")}]` : value}`);
  /** @type {(Row | null)[]} */
  const children = node.types ?? [];
  return make(
    "li",
    "",
    make("code", "", make("strong", "", node.combiner), ` ${given.join(" ")}`),
    typeof node.bytes === "number" && make("div", "faint", measuresOf(node)),
    children.length > 0 && make("ul", "", ...children.map((each) => typeItem(each, pictures))),
  );
}

/** @param {Row} row */
function typeDetail(row) {
  /** @type {HTMLElement[]} */
  const pictures = [];
  const tree = make("ul", "type-tree", typeItem(row.tree, pictures));
  /** @type {Row[]} */
  const files = row.files ?? [];
  const views = files.map((file) =>
    make("p", "aside", `The ${file.role} in ${counted(file.views, "view")} of ${file.name}`),
  );
  return make("div", "columns", make("div", "", tree, ...views), ...pictures);
}

export function typesSection() {
  return topicTable("types", "name", (row, index) =>
    row.tree ? { detail: () => typeDetail(row), isOpen: index < 2 } : {},
  );
}
