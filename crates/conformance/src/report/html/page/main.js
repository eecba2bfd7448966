// The frame of the page. The address says what is shown: `#TRACK/ROW`, or else the overview.

import { counted, element, embedded, link, listOf, worst } from "./dom.js";
import { overview } from "./overview.js";
import { trackView } from "./track.js";

/** @import { Data } from "./data.d.ts" */

/** @type {Data} */
const data = embedded("data");
const { report } = data;

const overviewLink = link("#overview", "", "Overview");
const outcomes = new Map(report.cases.map((it) => [it.name, it.outcome]));
const exchangeLinks = data.exchanges.map(({ name, case: itsCase, track, rows }) => {
  const notes = data.tracks[track].rows.slice(rows.start, rows.end).flatMap((row) => row.notes);
  const outcome = itsCase === null ? "" : (outcomes.get(itsCase) ?? "");
  const mark = outcome === "passed" || outcome === "" ? worst(notes) || outcome : outcome;
  const dot = Object.assign(element("span", `dot ${mark}`), { title: mark.replace("-", " ") });
  return link(`#${track}/${rows.start}`, "", dot, element("span", "", itsCase ?? name));
});
const main = element("main", "");
document.title = `${report.subject} · Countersign`;
document.body.append(header(), listOf("nav", "", [overviewLink, ...exchangeLinks]), main);

/** @type {{ index: number, track: ReturnType<typeof trackView> } | undefined} */
let open;
addEventListener("hashchange", () => route(location.hash));
// A report on one stream opens at its first error.
const firstError = data.links[report.findings.findIndex((it) => it.level === "error")] ?? [0, 0];
route(location.hash || (data.exchanges.length === 1 ? `#${firstError.join("/")}` : ""));

/** @param {string} hash */
function route(hash) {
  const [index, row] = hash.slice(1).split("/").map(Number);
  const current = data.exchanges.findIndex(
    (it) => it.track === index && it.rows.start <= row && row < it.rows.end,
  );
  for (const [at, item] of [overviewLink, ...exchangeLinks].entries()) {
    item.ariaCurrent = at === current + 1 ? "page" : null;
  }
  if (current < 0 || !Number.isInteger(row)) {
    open = undefined;
    main.replaceChildren(overview(data));
    return;
  }
  if (open?.index !== index) {
    open = { index, track: trackView(data, index, (next) => go(`#${index}/${next}`)) };
    main.replaceChildren(open.track.view);
    open.track.focus();
  }
  open.track.show(row);
}

/** Steps through events leave no trail in the browser's history. @param {string} hash */
function go(hash) {
  route(hash);
  history.replaceState(null, "", hash);
}

function header() {
  const unjudged = report.cases.filter((it) => it.outcome === "not-judged").length;
  const unexercised = report.checks.filter((it) => it.verdict === "not-exercised").length;
  const isWhole = unjudged + unexercised === 0;
  /** @type {(className: string, text: string) => HTMLElement} */
  const chip = (className, text) => element("span", `chip ${className}`, text);
  return element(
    "header",
    "",
    element("span", "brand", "Countersign"),
    element("h1", "", report.subject),
    chip(report.errors > 0 ? "error" : isWhole ? "passed" : "", counted(report.errors, "error")),
    chip(report.warnings > 0 ? "warning" : "", counted(report.warnings, "warning")),
    report.known > 0 && chip("", `${report.known} known`),
    unexercised > 0 && chip("", `${counted(unexercised, "check")} not exercised`),
    element("span", "quiet", data.tally && `${data.tally} · `, counted(report.events, "event")),
  );
}
