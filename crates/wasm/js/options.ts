// The options of a client.

import type { Connection } from "./connection.js";
import { CountersignError } from "./errors.js";
import type { Journal } from "./journal.js";
import { exactJson, isPlain, refusing, toJson } from "./json.js";
import { type Model, modelConnection } from "./model.js";
import type { AgUiEvent, Context, Json, Message } from "./protocol.js";
import type { InputSchema } from "./schema.js";
import type { Notice } from "./snapshot.js";
import type { Tool } from "./tools.js";

/** Give a `model` or a `connection`. The type parameters are inferred from `tools`. */
export interface ChatOptions<
  Schemas extends readonly InputSchema[] = readonly InputSchema[],
  Tools = unknown,
> {
  /** A language model, such as one from `countersign/ai-sdk`. */
  model?: Model;
  /** An AG-UI agent, such as one from `fetchConnection`. */
  connection?: Connection;
  tools?: Inferring<Tools> & { readonly [At in keyof Schemas]: Tool<Schemas[At]> };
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
  /** Milliseconds after which an approval counts as denied. By default it waits forever. */
  expiry?: number;
  /** How many runs a turn may take. The default is 25. */
  runLimit?: number;
  /** How much an agent may make the client hold. The defaults are far above real use. */
  limits?: Limits;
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

/** Lets TypeScript infer `Type` from a value, and demands nothing of that value. */
type Inferring<Type> = Type extends unknown ? unknown : Type;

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

/** `openCalls` and `messages` are counts, and the rest are bytes. */
export type Limits = { readonly [Name in (typeof LIMITS)[number]]?: number };

const LIMITS = [
  "frame",
  "expansion",
  "id",
  "arguments",
  "openCalls",
  "state",
  "messages",
  "history",
  "updates",
  "results",
] as const;

const FIXED = ["journal", "threadId", "initialMessages"] as const;

const KINDS = {
  model: "any",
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
  limits: "object",
  concurrentTools: "boolean",
  person: "string",
  dialect: "string",
  onEvent: "function",
  onNotice: "function",
  onError: "function",
} satisfies Record<keyof ChatOptions, string>;

export function checkOptions(options: ChatOptions): void {
  if (Object(options) !== options) refuse("give the options, with a `model` or a `connection`");
  checkNames(options);
  for (const [name, kind] of Object.entries(KINDS)) {
    const value = options[name as keyof ChatOptions];
    if (value !== undefined && kind !== "any" && kindOf(value) !== kind) {
      const shown = typeof value === "number" ? value : kindOf(value);
      refuse(`the option \`${name}\` must be of the type ${kind}, not ${shown}`);
    }
  }
  for (const [name, most] of Object.entries(options.limits ?? {})) {
    if (!LIMITS.includes(name as keyof Limits)) {
      refuse(`there is no limit \`${name}\`; the limits are ${LIMITS.join(", ")}`);
    }
    if (most !== undefined && !(Number.isInteger(most) && most >= 0 && most < 2 ** 32)) {
      refuse(`the limit \`${name}\` must be a whole number from 0 to ${2 ** 32 - 1}`);
    }
  }
  if (options.runLimit === 0) refuse("the option `runLimit` must be at least 1");
  // A condition that went missing on its way would widen its rule.
  refusing("invalid-policy", () =>
    exactJson(options.policy ?? [], (path) => /^\/\d+\/reason$/.test(path)),
  );
}

export function connectionOf({ model, connection }: ChatOptions): Connection {
  if (model !== undefined && connection) refuse("give a `model` or a `connection`, not both");
  if (model !== undefined) return modelConnection(model);
  if (typeof connection?.connect !== "function") {
    refuse("give a `model`, or a `connection` that is an object with a `connect` method");
  }
  if (!["string", "undefined"].includes(typeof connection.identity)) {
    refuse("the `identity` of a connection must be a string");
  }
  return connection;
}

export function merge(options: ChatOptions, changes: OptionChanges): ChatOptions {
  if (!isPlain(changes as unknown)) refuse("the changed options must be a plain object");
  checkNames(changes);
  const fixed = FIXED.find((name) => name in changes);
  if (fixed) refuse(`the option \`${fixed}\` cannot change; create another client`);
  const all = Object.keys(KINDS).map((name) => [name, options[name as keyof ChatOptions]]);
  const replaced = (changes.model ?? changes.connection) && {
    model: undefined,
    connection: undefined,
  };
  return { ...Object.fromEntries(all), ...replaced, ...changes };
}

/** The changes that put these options in place of any others. */
export function asChanges(options: ChatOptions): OptionChanges {
  const changes = { ...Object.fromEntries(Object.keys(KINDS).map((name) => [name])), ...options };
  for (const name of FIXED) delete changes[name];
  return changes;
}

/** Without a journal or an id, each client makes up its own. */
export function namedThread({ threadId, journal }: ChatOptions): string | undefined {
  return threadId ?? (journal && "default");
}

/** What `ThreadOptions` in src/client.rs reads. */
export function threadOf(options: ChatOptions) {
  const [threadId, messages] = [namedThread(options) ?? randomId(), options.initialMessages ?? []];
  return { threadId, json: refusing("invalid-input", () => toJson({ threadId, messages })) };
}

/** What src/settings.rs reads. */
export function settingsOf(options: ChatOptions) {
  const { context = [], concurrentTools = false, limits = {} } = options;
  const { instructions, forwardedProps, person, expiry, runLimit, dialect } = options;
  return {
    context,
    concurrentTools,
    instructions,
    forwardedProps,
    person,
    expiry,
    runLimit,
    limits: { ...limits, "open-calls": limits.openCalls },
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
export function randomId(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(12));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
