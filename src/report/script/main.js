// Puts the page together.
import { activitySection } from "./activity.js";
import { callsSection, sitesSection } from "./calls.js";
import { sectionData } from "./data.js";
import { typesSection } from "./datatypes.js";
import { having, make } from "./dom.js";
import { filesSection } from "./files.js";
import { visible } from "./format.js";
import { offsetsSection } from "./offsets.js";
import { overviewSection } from "./overview.js";
import { peersSection } from "./peers.js";
import { processesSection, regionsSection, stepsSection } from "./program.js";
import { sizesSection } from "./sizes.js";
import { themeButton } from "./theme.js";
import { topicTable } from "./topic.js";

/**
 * Each has a link, a title, and a function that gives its content, or else why there is none.
 * @type {[string, string, () => HTMLElement | string][]}
 */
const SECTIONS = [
  ["Activity", "I/O by rank and time", activitySection],
  ["Files", "Files", filesSection],
  ["Sizes", "Calls by size of access", sizesSection],
  ["Offsets", "Offset against time", offsetsSection],
  ["Calls", "MPI calls", callsSection],
  ["Sites", "Call sites", sitesSection],
  ["Peers", "Who sends to whom", peersSection],
  ["Comms", "Communicators", () => topicTable("comms", "name")],
  ["Types", "Datatypes", typesSection],
  [
    "Hints",
    "MPI-IO hints",
    () => topicTable("hints", "name", (row) => ({ label: row.name ?? "(the log)" })),
  ],
  ["Regions", "Regions", regionsSection],
  ["Steps", "Steps", stepsSection],
  ["Processes", "Processes", processesSection],
];

function drawPage() {
  const { log, release } = sectionData("summary");
  document.title = visible(`${log} · Weir`);
  const links = having(make("nav"), { "aria-label": "Sections" });
  const main = make("main", "", having(overviewSection(), { id: "overview" }));
  const absent = make("dl");
  for (const [link, title, draw] of SECTIONS) {
    const content = draw();
    const id = link.toLowerCase();
    if (typeof content === "string") {
      absent.append(make("dt", "", title), make("dd", "", content));
      continue;
    }
    links.append(having(make("a", "", link), { href: `#${id}` }));
    main.append(having(make("section", "card", make("h2", "", title), content), { id }));
  }
  const brand = having(make("a", "brand", "Weir"), { href: "#overview" });
  const footer = make(
    "footer",
    "",
    absent.hasChildNodes() && make("div", "", make("h2", "", "Not in this log"), absent),
    make("p", "", `Made by Weir ${release} from ${log}`),
  );
  document.body.append(
    make("header", "", make("div", "", brand, links, themeButton())),
    main,
    footer,
  );
}

drawPage();
