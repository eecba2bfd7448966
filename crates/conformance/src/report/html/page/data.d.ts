// What html.rs gives the page. The report itself has a schema, spec/schemas/report.json.

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };
export type Level = "error" | "warning";

export interface Data {
  report: Report;
  /** The outcomes of the cases, in words. */
  tally: string;
  rules: { id: string; requirement: string; fix: string; spec: string }[];
  tracks: Track[];
  exchanges: Exchange[];
  /** For each finding, its track and row. */
  links: ([number, number] | null)[];
}

export interface Report {
  subject: string;
  events: number;
  errors: number;
  warnings: number;
  known: number;
  findings: Finding[];
  checks: { name: string; verdict: string; detail: string | null }[];
  cases: { name: string; outcome: string; detail: string | null }[];
}

export interface Note {
  rule: string;
  level: Level;
  message: string;
  pointer: string | null;
}

export interface Finding extends Note {
  known: boolean;
  case: string | null;
  source: string;
  line: number | null;
  event: number | null;
  excerpt: string | null;
  repeats: number;
}

export interface Exchange {
  name: string;
  case: string | null;
  track: number;
  rows: { start: number; end: number };
}

export interface Track {
  rows: Row[];
  spans: Span[];
}

export interface Row {
  kind: "request" | "event" | "unreadable";
  name: string | null;
  event: number;
  line: number;
  text: string;
  notes: Note[];
  changes: Change[];
}

export interface Span {
  lane: "run" | "step" | "subagent" | "reasoning" | "text" | "call";
  label: string;
  start: number;
  end: number;
  ending: "closed" | "success" | "interrupt" | "cancelled" | "error" | "unclosed";
}

export interface Call {
  id: string;
  name: string;
  arguments: string;
}

export interface Message {
  id: string;
  role: string;
  text: string;
  media: string[];
  calls: Call[];
  answers: string | null;
  error: string | null;
  activity: Json;
}

export type Operation =
  | { op: "add" | "replace" | "test"; path: string; value: Json }
  | { op: "remove"; path: string }
  | { op: "move" | "copy"; path: string; from: string };

export type Change =
  | { op: "reset" | "state"; state: Json }
  | { op: "put"; at: number; message: Message }
  | { op: "remove"; id: string }
  | { op: "text"; id: string; delta: string }
  | { op: "call"; id: string; call: Call }
  | { op: "arguments"; id: string; call: number; delta: string }
  | { op: "patch"; id: string | null; patch: Operation[] };
