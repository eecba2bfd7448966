// The methods of an interrupt.

import { CountersignError } from "./errors.js";
import type * as generated from "./generated.js";
import type { Decision, Scope } from "./generated.js";
import { exactJson, isPlain, refusing } from "./json.js";
import type { ApprovalOptions, Interrupt, Snapshot } from "./snapshot.js";

type Decide = (id: string, decision: Decision) => Promise<Snapshot>;
export type DecisionOptions = ApprovalOptions & { reason?: string };

/** The methods are not enumerable, so that a snapshot can be cloned, posted and compared. */
export function bind(interrupt: generated.Interrupt, decide: Decide): Interrupt {
  const { id } = interrupt;
  const methods = {
    resolveInterrupt: async (value: unknown, options?: DecisionOptions) =>
      decide(id, decisionOf(interrupt, value, options)),
    deny: async (reason?: string) => decide(id, { type: "deny", reason: words(reason) }),
    fail: async (message: string) => decide(id, { type: "fail", message: words(message) }),
    cancel: () => decide(id, { type: "cancel" }),
  };
  for (const [name, value] of Object.entries(methods)) {
    Object.defineProperty(interrupt, name, { value });
  }
  return interrupt as Interrupt;
}

export function decisionOf(
  { kind, yesOrNo }: Pick<generated.Interrupt, "kind" | "yesOrNo">,
  value: unknown,
  options?: DecisionOptions,
): Decision {
  const isApproval = kind === "tool-approval" || yesOrNo;
  if (isApproval && typeof value === "boolean") return approvalOf(value, options);
  // An object may be an answer as AG-UI writes it, which the core judges.
  if (kind === "tool-approval" && !isPlain(value)) {
    refuse("resolveInterrupt takes the boolean true or false for an approval");
  }
  if (options !== undefined) refuse("only an approval, given as true or false, takes options");
  if (kind === "elicitation" && value === undefined) return { type: "approve" };
  return { type: "answer-json", text: json(value) };
}

/** Anything unclear approves nothing. A misspelt `editedArgs` must not run the model's own. */
function approvalOf(approved: boolean, options: DecisionOptions = {}): Decision {
  if (!isPlain(options as unknown)) refuse("the options of a decision must be a plain object");
  const known = approved ? ["editedArgs", "always", "exactArgs", "condition"] : ["reason"];
  const [stray] =
    Object.entries(options).find(([key, value]) => value !== undefined && !known.includes(key)) ??
    [];
  if (stray) refuse(`resolveInterrupt(${approved}) takes ${known.join(", ")}, not ${stray}`);

  const { editedArgs, always = false, exactArgs, condition, reason } = options;
  if (!approved) return { type: "deny", reason: words(reason) };
  if (exactArgs !== undefined && typeof exactArgs !== "boolean")
    refuse("`exactArgs` is true or false");
  const grant = always === false ? {} : { always: scopeOf(always, exactArgs, condition) };
  if (editedArgs === undefined) return { type: "approve", ...grant };
  const text = typeof editedArgs === "string" ? words(editedArgs) : json(editedArgs);
  return { type: "edit-json", text, ...grant };
}

function scopeOf(always: unknown, exactArguments = false, condition?: unknown): Scope {
  if (always !== true && always !== "thread" && always !== "everywhere") {
    refuse("`always` is 'thread' or 'everywhere'");
  }
  if (condition !== undefined && !isCondition(condition)) {
    refuse('`condition` is left out, or is an object such as { path: { equals: "notes.txt" } }');
  }
  const only = condition === undefined ? {} : { condition: JSON.parse(json(condition)) };
  return { everywhere: always === "everywhere", exactArguments, ...only };
}

function isCondition(value: unknown): boolean {
  return isPlain(value) && Object.values(value).every((it) => it === "any" || isPlain(it));
}

/** What a person decided must arrive whole, so not even an `undefined` member is dropped. */
function json(value: unknown): string {
  return refusing("invalid-decision", () => exactJson(value, () => false));
}

function words(text: unknown = ""): string {
  if (typeof text !== "string") refuse(`expected a string, not a ${typeof text}`);
  return text.toWellFormed();
}

function refuse(problem: string): never {
  throw new CountersignError("invalid-decision", `${problem}; the question is still open`);
}
