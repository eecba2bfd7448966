// The options of a client.

import type { Connection } from "./connection.js";
import { CountersignError } from "./errors.js";
import type { Journal } from "./journal.js";
import { exactJson, isPlain, refusing, toJson } from "./json.js";
import type { AgUiEvent, Context, Json, Message } from "./protocol.js";
import type { InputSchema } from "./schema.js";
import type { Notice } from "./snapshot.js";
import type { Tool } from "./tools.js";

export interface ChatOptions<Schemas extends readonly InputSchema[] = readonly InputSchema[]> {
  connection: Connection;
  tools?: { readonly [At in keyof Schemas]: Tool<Schemas[At]> };
  /** Judges every call before any grant or default does. The strictest rule that matches wins. */
  policy?: readonly Rule[];
  /** Where the thread is kept. The default is this client's own memory. */
  journal?: Journal;
  /** With a journal the default is `default`, and otherwise a random id. */
  threadId?: string;
  /** The history to start from, unless the journal holds the thread. No call in it ever runs. */
  initialMessages?: readonly Message[];
  /** A system message that goes in front of every request. */
  instructions?: string;
  context?: readonly Context[];
  forwardedProps?: Json;
  /** Milliseconds after which an approval counts as denied. By default it waits for good. */
  expiry?: number;
  /** How many runs a turn may take. The default is 25. */
  runLimit?: number;
  /** Starts each call once it is allowed, without waiting for those before it. */
  concurrentTools?: boolean;
  /** Who makes the decisions, for the audit. */
  person?: string;
  /** Repairs the streams of a producer that breaks the rules. */
  dialect?: "tanstack";
  /** Gets each verified event. */
  onEvent?(event: AgUiEvent): unknown;
  /** Without it, warnings go to `console.warn`. */
  onNotice?(notice: Notice): unknown;
  /** Gets what a callback throws, and errors that no command could. The default is `console.error`. */
  onError?(error: CountersignError): unknown;
}

/** All the options but those that say which thread it is. `undefined` restores a default. */
export type OptionChanges<Schemas extends readonly InputSchema[] = readonly InputSchema[]> =
  Partial<Omit<ChatOptions<Schemas>, (typeof FIXED)[number]>>;

export interface Rule {
  /** A name, or a glob. */
  tool: string;
  decision: "allow" | "ask" | "deny";
  reason?: string;
  /** Conditions, by an argument's name or by a JSON Pointer such as `/card/n`. */
  when?: Readonly<Record<string, Matchers>>;
}

export interface Matchers {
  equals?: Json;
  one_of?: readonly Json[];
  glob?: string;
  under?: string;
  /** The first words of one plain shell command. Only an allow rule takes it. */
  command?: string;
  min?: number;
  max?: number;
}

const FIXED = ["journal", "threadId", "initialMessages"] as const;

const KINDS = {
  connection: "object",
  tools: "array",
  policy: "array",
  journal: "object",
  threadId: "string",
  initialMessages: "array",
  instructions: "string",
  context: "array",
  forwardedProps: "any",
  expiry: "whole number from 0 up",
  runLimit: "whole number from 0 up",
  concurrentTools: "boolean",
  person: "string",
  dialect: "string",
  onEvent: "function",
  onNotice: "function",
  onError: "function",
} satisfies Record<keyof ChatOptions, string>;

export function checkOptions(options: ChatOptions): void {
  checkNames(options ?? {});
  for (const [name, kind] of Object.entries(KINDS)) {
    const value = options?.[name as keyof ChatOptions];
    if (value !== undefined && kind !== "any" && kindOf(value) !== kind) {
      const shown = typeof value === "number" ? value : kindOf(value);
      refuse(`the option \`${name}\` must be of the type ${kind}, not ${shown}`);
    }
  }
  if (typeof options?.connection?.connect !== "function") {
    refuse("the option `connection` must be an object with a `connect` method");
  }
  if (!["string", "undefined"].includes(typeof options.connection.identity)) {
    refuse("the `identity` of a connection must be a string");
  }
  if (options.runLimit === 0) refuse("the option `runLimit` must be at least 1");
  // A condition that went missing on its way would widen its rule.
  refusing("invalid-policy", () =>
    exactJson(options.policy ?? [], (path) => /^\/\d+\/reason$/.test(path)),
  );
}

export function merge(options: ChatOptions, changes: OptionChanges): ChatOptions {
  if (!isPlain(changes as unknown)) refuse("the changed options must be a plain object");
  checkNames(changes);
  const fixed = FIXED.find((name) => name in changes);
  if (fixed) refuse(`the option \`${fixed}\` cannot change; create another client`);
  const all = Object.keys(KINDS).map((name) => [name, options[name as keyof ChatOptions]]);
  return { ...Object.fromEntries(all), ...changes };
}

/** The changes that put these options in place of any others. */
export function asChanges(options: ChatOptions): OptionChanges {
  const changes = { ...Object.fromEntries(Object.keys(KINDS).map((name) => [name])), ...options };
  for (const name of FIXED) delete changes[name];
  return changes;
}

/** What `ThreadOptions` in src/client.rs reads. */
export function threadOf({ threadId, journal, initialMessages: messages = [] }: ChatOptions) {
  threadId ??= journal ? "default" : randomId();
  return { threadId, json: refusing("invalid-input", () => toJson({ threadId, messages })) };
}

/** What src/settings.rs reads. */
export function settingsOf(options: ChatOptions) {
  const { context = [], concurrentTools = false } = options;
  const { instructions, forwardedProps, person, expiry, runLimit, dialect } = options;
  return {
    context,
    concurrentTools,
    instructions,
    forwardedProps,
    person,
    expiry,
    runLimit,
    dialect,
  };
}

/** A misspelt `policy` must not pass for none. */
function checkNames(options: object): void {
  const stray = Object.keys(options).find((name) => !Object.hasOwn(KINDS, name));
  if (stray === undefined) return;
  refuse(`there is no option \`${stray}\`; the options are ${Object.keys(KINDS).join(", ")}`);
}

function kindOf(value: unknown): string {
  if (value === null) return "null";
  if (Number.isSafeInteger(value) && (value as number) >= 0) return "whole number from 0 up";
  return Array.isArray(value) ? "array" : typeof value;
}

function refuse(problem: string): never {
  throw new CountersignError("invalid-input", problem);
}

// `crypto.randomUUID` is missing on a page that is served over plain HTTP.
function randomId(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(12));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
