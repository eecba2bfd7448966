// The first view: the findings, and what was tried.

import { counted, element, link, listOf } from "./dom.js";

/** @import { Data, Note } from "./data.d.ts" */

/** @type {Record<string, string>} */
const OUTCOMES = {
  passed: "Passed",
  failed: "Failed",
  "known-failure": "Known to fail",
  "not-judged": "Not judged",
  "not-exercised": "Not exercised",
};

/** @param {Data} data */
export function overview(data) {
  const { findings, checks, cases } = data.report;
  const cards = findings.map((finding, index) => {
    const { source, event, line, excerpt, repeats, known } = finding;
    const at = event ? `event ${event}` : line && `line ${line}`;
    const place = [finding.case !== source && finding.case, source, at].filter(Boolean).join(", ");
    const target = data.links[index];
    const where = element(
      "p",
      "quiet",
      target ? link(`#${target.join("/")}`, "", place) : place,
      repeats > 0 && `, and ${counted(repeats, "more time")}`,
      known && ". The baseline lists it.",
    );
    const card = noteCard(
      data,
      finding,
      where,
      excerpt !== null && element("div", "code", excerpt),
    );
    return { card, rank: known ? 2 : Number(finding.level === "warning") };
  });
  const ranked = cards.toSorted((one, other) => one.rank - other.rank).map((it) => it.card);
  const tried = [
    ...checks.map(({ name, verdict, detail }) => outcomeRow(name, verdict, detail)),
    ...cases.map(({ name, outcome, detail }) => {
      const rules = new Set(findings.filter((it) => it.case === name).map((it) => it.rule));
      return outcomeRow(name, outcome, [...rules, detail].filter(Boolean).join(", "));
    }),
  ];
  return element(
    "div",
    "overview",
    element(
      "section",
      "",
      element("h2", "", "Findings"),
      ranked.length > 0 ? listOf("div", "stack", ranked) : element("p", "quiet", "None."),
    ),
    tried.length > 0 &&
      element(
        "section",
        "",
        element("h2", "", checks.length > 0 ? "Checks" : "Cases"),
        listOf("ul", "outcomes", tried),
      ),
  );
}

/**
 * @param {Data} data
 * @param {Note} note
 * @param {(Node | false)[]} details
 */
export function noteCard(data, note, ...details) {
  const rule = data.rules.find((it) => it.id === note.rule);
  return element(
    "article",
    `note ${note.level}`,
    element("h3", "", element("span", `chip ${note.level}`, note.level), " ", note.rule),
    element("p", "", note.message),
    ...details,
    rule && element("p", "quiet", ...withCode(`${rule.fix} `), specification(rule.spec)),
  );
}

/** A rule's own text has code between backticks. @param {string} text */
function withCode(text) {
  return text.split("`").map((part, index) => (index % 2 === 1 ? element("code", "", part) : part));
}

/** A rule of our own names a file of the repository. @param {string} spec */
function specification(spec) {
  return spec.startsWith("https://") ? link(spec, "", "Specification") : `See ${spec}.`;
}

/**
 * @param {string} name
 * @param {string} outcome
 * @param {string | null} detail
 */
function outcomeRow(name, outcome, detail) {
  return element(
    "li",
    "",
    element("span", `chip ${outcome}`, OUTCOMES[outcome]),
    element("div", "", name, detail && element("div", "quiet", detail)),
  );
}
