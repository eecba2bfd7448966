// The options of a client.

import type { Connection } from "./connection.js";
import { CountersignError } from "./errors.js";
import type { Journal } from "./journal.js";
import { exactJson, refusing } from "./json.js";
import type { AgUiEvent, Context, Json, Message } from "./protocol.js";
import type { InputSchema } from "./schema.js";
import type { Notice } from "./snapshot.js";
import { type Tool, toolSettings } from "./tools.js";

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
  onNotice?(notice: Notice): unknown;
  /** Gets what a callback throws, and errors that no command could. The default is `console.error`. */
  onError?(error: CountersignError): unknown;
}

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
  min?: number;
  max?: number;
}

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

/** Checks the options, and gives those that the core takes. */
export function settingsOf(options: ChatOptions) {
  // A misspelt `policy` must not pass for none.
  for (const [name, value] of Object.entries(options ?? {})) {
    if (!Object.hasOwn(KINDS, name)) {
      refuse(`there is no option \`${name}\`; the options are ${Object.keys(KINDS).join(", ")}`);
    }
    const kind = KINDS[name as keyof ChatOptions];
    if (value !== undefined && kind !== "any" && kindOf(value) !== kind) {
      const shown = typeof value === "number" ? value : kindOf(value);
      refuse(`the option \`${name}\` must be of the type ${kind}, not ${shown}`);
    }
  }
  if (typeof options?.connection?.connect !== "function") {
    refuse("the option `connection` must be an object with a `connect` method");
  }
  // A condition that went missing on its way would widen its rule.
  refusing("invalid-policy", () =>
    exactJson(options.policy ?? [], (path) => /^\/\d+\/reason$/.test(path)),
  );
  const { instructions, forwardedProps, person, expiry, runLimit, dialect } = options;
  return {
    threadId: options.threadId ?? (options.journal ? "default" : randomId()),
    hasJournal: options.journal !== undefined,
    wantsEvents: options.onEvent !== undefined,
    tools: (options.tools ?? []).map(toolSettings),
    policy: options.policy ?? [],
    messages: options.initialMessages ?? [],
    context: options.context ?? [],
    concurrentTools: options.concurrentTools ?? false,
    instructions,
    forwardedProps,
    person,
    expiry,
    runLimit,
    dialect,
  };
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
