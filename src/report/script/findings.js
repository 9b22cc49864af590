// The findings, ranked by seconds. Every kind is drawn alike.
import { sectionData } from "./data.js";
import { button, having, make, meter } from "./dom.js";
import { findFiles } from "./files.js";
import { counted, formatSeconds, formatShare } from "./format.js";

/** @import { Finding } from "./schema.js" */

const TOP_FINDINGS = 3;

/** @param {Finding} finding */
function findingItem({ kind, seconds, share, text, change, evidence }) {
  const { file, dataset, rank, site } = evidence;
  const stake = make(
    "div",
    "stake",
    make("strong", "", formatSeconds(seconds)),
    share !== null && meter(share, "write"),
    share !== null && `${formatShare(share)} of the run`,
  );
  const facts = make(
    "div",
    "evidence",
    make("span", "kind", kind),
    file &&
      having(
        button("link", () => findFiles(file), file),
        { title: file },
      ),
    ...[dataset, rank !== null && `rank ${rank}`, site].map(
      (each) => each && make("span", "", each),
    ),
  );
  const advice = make("p", "change", make("strong", "", "Change "), change);
  return make("li", "finding", stake, make("div", "", facts, make("p", "", text), advice));
}

function withoutFindings() {
  const { split, unfinished } = sectionData("summary");
  return split && !unfinished
    ? "No findings: none of the faults that Weir knows would save much."
    : "No findings, but the log does not time a whole run.";
}

export function findingsPanel() {
  const items = sectionData("summary").findings.map(findingItem);
  const rest = items.splice(TOP_FINDINGS);
  return make(
    "div",
    "card findings",
    make("h2", "", "What to change"),
    items.length ? make("ol", "", ...items) : make("p", "aside", withoutFindings()),
    rest.length > 0 &&
      make(
        "details",
        "",
        make("summary", "link", counted(rest.length, "more finding")),
        make("ol", "", ...rest),
      ),
  );
}
