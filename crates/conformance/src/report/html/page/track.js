// One track: its timeline, its rows, and the thread as it stood at the selected one.

import { element, worst } from "./dom.js";
import { Fold } from "./fold.js";
import { jsonView, parsed } from "./json.js";
import { noteCard } from "./overview.js";
import { messagesView } from "./thread.js";
import { timeline } from "./timeline.js";

/** @import { Data, Row } from "./data.d.ts" */

const ROW_HEIGHT = 26;

/**
 * @param {Data} data
 * @param {number} index
 * @param {(row: number) => void} go Asks for a row to be shown
 */
export function trackView(data, index, go) {
  const track = data.tracks[index];
  const { rows } = track;
  const fold = new Fold(rows);
  let selected = 0;
  const select = (/** @type {number} */ row) => go(Math.max(0, Math.min(rows.length - 1, row)));
  const line = timeline(track, select);

  // Only the rows in sight are drawn.
  const sheet = element("div", "sheet");
  sheet.style.height = `${rows.length * ROW_HEIGHT}px`;
  const list = element("div", "rows", sheet);
  Object.assign(list, { tabIndex: 0, role: "listbox", ariaLabel: "Events" });
  const drawRows = () => {
    const first = Math.floor(list.scrollTop / ROW_HEIGHT);
    const inSight = rows.slice(first, first + Math.ceil(innerHeight / ROW_HEIGHT) + 1);
    const views = inSight.map((row, offset) => {
      const at = first + offset;
      const view = rowView(row);
      Object.assign(view, { id: `row-${at}`, role: "option", ariaSelected: `${at === selected}` });
      Object.assign(view.style, { top: `${at * ROW_HEIGHT}px`, height: `${ROW_HEIGHT}px` });
      view.addEventListener("click", () => select(at));
      return view;
    });
    sheet.replaceChildren(...views);
  };
  list.addEventListener("scroll", drawRows);
  new ResizeObserver(drawRows).observe(list);
  list.addEventListener("keydown", (event) => {
    const page = Math.floor(list.clientHeight / ROW_HEIGHT);
    /** @type {Record<string, number>} */
    const moves = { ArrowUp: -1, ArrowDown: 1, PageUp: -page, PageDown: page };
    const move = { ...moves, Home: -Infinity, End: Infinity }[event.key];
    if (move === undefined) return;
    event.preventDefault();
    select(selected + move);
  });

  const noted = [...rows.keys()].filter((at) => rows[at].notes.length > 0);
  const next = element("button", "", "Next finding");
  next.addEventListener("click", () => select(noted.find((at) => at > selected) ?? noted[0]));

  const [heading, detail, messages, state] = [
    element("h2", ""),
    element("div", "scrolls stack detail"),
    element("div", "scrolls messages"),
    element("div", "scrolls state"),
  ];
  const view = element(
    "div",
    "track",
    line.view,
    element("section", "pane", element("h2", "", "Events", noted.length > 0 && next), list),
    element("section", "pane", heading, detail),
    element(
      "section",
      "pane",
      element("h2", "", "Messages at this point"),
      messages,
      element("h2", "", "State at this point"),
      state,
    ),
  );

  /** @param {number} at */
  const show = (at) => {
    selected = at;
    const row = rows[at];
    line.show(at);
    const top = at * ROW_HEIGHT;
    // A few rows on either side stay in sight.
    const margin = Math.min(4 * ROW_HEIGHT, list.clientHeight / 3);
    const lowest = top + ROW_HEIGHT + margin - list.clientHeight;
    list.scrollTop = Math.min(top - margin, Math.max(list.scrollTop, lowest));
    list.setAttribute("aria-activedescendant", `row-${at}`);
    drawRows();

    const title = row.kind === "event" ? `Event ${row.event}` : nameOf(row);
    heading.replaceChildren(title, element("span", "quiet", row.line > 0 && `line ${row.line}`));
    const pointers = row.notes.map((note) => note.pointer);
    detail.replaceChildren(
      ...row.notes.map((it) => noteCard(data, it)),
      jsonView(row.text, pointers),
    );

    fold.seek(at);
    const changed = row.changes.map((it) =>
      "id" in it ? it.id : it.op === "put" ? it.message.id : null,
    );
    messages.replaceChildren(
      messagesView(fold.messages, new Set(row.kind === "event" ? changed : [])),
    );
    state.replaceChildren(jsonView(JSON.stringify(fold.state)));
    const latest = /** @type {HTMLElement[]} */ ([...messages.querySelectorAll(".changed")]).at(-1);
    const bottom = latest ? latest.offsetTop + latest.offsetHeight + 10 : messages.scrollHeight;
    messages.scrollTop = bottom - messages.clientHeight;
  };
  return { view, show, focus: () => list.focus({ preventScroll: true }) };
}

/** @param {Row} row */
function rowView(row) {
  const level = worst(row.notes);
  return element(
    "div",
    `row ${row.kind} ${level}`,
    element("span", "number", row.event > 0 && String(row.event)),
    element("span", "name", nameOf(row)),
    element("span", "gist", gist(row).slice(0, 200)),
    level && element("span", `chip ${level}`, level),
  );
}

/** @param {Row} row */
function nameOf({ kind, name }) {
  return { request: "Request", event: name ?? "Unknown", unreadable: "Reply" }[kind];
}

/** What a row says, in a few words. @param {Row} row */
function gist({ kind, name, text }) {
  const value = parsed(text);
  if (kind === "request") {
    const last = value?.resume?.length ? value.resume : value?.messages?.at?.(-1)?.content;
    return typeof last === "string" ? last : (JSON.stringify(last) ?? "");
  }
  if (name === null || !(value instanceof Object)) return text;
  const { delta, toolCallName, stepName, message, content, outcome, role } = value;
  const said = toolCallName ?? delta ?? stepName ?? value.name ?? message ?? content;
  const shown = said ?? outcome?.type ?? role ?? "";
  return typeof shown === "string" ? shown : JSON.stringify(shown);
}
