// A track's runs, and what was open in them, from left to right in the order of events.

import { element, listOf, worst } from "./dom.js";

/** @import { Span, Track } from "./data.d.ts" */

/** @type {[Span["lane"], string][]} */
const LANES = [
  ["run", "Runs"],
  ["step", "Steps"],
  ["subagent", "Subagents"],
  ["reasoning", "Reasoning"],
  ["text", "Text"],
  ["call", "Calls"],
];
/** More bars than this in a lane could not be told apart. */
const RESOLUTION = 1000;
const MOST_LEVELS = 3;

/**
 * @param {Track} track
 * @param {(row: number) => void} select
 */
export function timeline({ rows, spans }, select) {
  /** @param {HTMLElement} bar @param {number} start @param {number} end */
  const place = (bar, start, end) => {
    bar.style.left = `${(100 * start) / rows.length}%`;
    bar.style.width = `${(100 * (end + 1 - start)) / rows.length}%`;
    return bar;
  };
  const slot = (/** @type {number} */ row) => Math.floor((RESOLUTION * row) / rows.length);

  /** @type {[string, HTMLElement][]} */
  const lanes = [];
  for (const [lane, title] of LANES) {
    /** Bars that overlap go one below the other. This is where each level ends. @type {number[]} */
    const ends = [];
    const drawn = new Set();
    const bars = [];
    for (const span of spans.filter((it) => it.lane === lane)) {
      const key = `${slot(span.start)} ${slot(span.end)} ${span.ending}`;
      if (drawn.has(key)) continue;
      drawn.add(key);
      const free = ends.findIndex((end) => end < span.start);
      const level = free >= 0 ? free : Math.min(ends.length, MOST_LEVELS - 1);
      ends[level] = span.end;
      const ending = span.ending !== "closed" && element("b", "", `${span.ending} `);
      const bar = element("div", `bar ${lane} ends-${span.ending}`, ending, span.label);
      bar.style.setProperty("--level", String(level));
      bars.push(place(bar, span.start, span.end));
    }
    if (bars.length === 0 && lane !== "run") continue;
    const holder = listOf("div", "lane", bars);
    holder.style.setProperty("--levels", String(ends.length || 1));
    lanes.push([title, holder]);
  }

  const marks = new Map();
  for (const [at, row] of rows.entries()) {
    const level = worst(row.notes);
    if (level) marks.set(`${slot(at)} ${level}`, { at, level });
  }
  if (marks.size > 0) {
    const bars = [...marks.values()].map((it) =>
      place(element("div", `mark ${it.level}`), it.at, it.at),
    );
    lanes.push(["Findings", listOf("div", "lane", bars)]);
  }

  const cursor = element("div", "cursor");
  const plot = element("div", "plot", cursor, ...lanes.map(([, lane]) => lane));
  /** @param {PointerEvent} event */
  const scrub = (event) => {
    if (event.buttons !== 1) return;
    const { left, width } = plot.getBoundingClientRect();
    select(Math.floor(((event.clientX - left) / width) * rows.length));
  };
  plot.addEventListener("pointerdown", scrub);
  plot.addEventListener("pointermove", scrub);
  for (const [title, lane] of lanes) lane.dataset.title = title;
  return {
    view: element("div", "timeline", plot),
    show: (/** @type {number} */ row) => void place(cursor, row, row),
  };
}
