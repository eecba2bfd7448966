// The methods of an interrupt.

import { CountersignError } from "./errors.js";
import { exactJson, isPlain, refusing } from "./json.js";
import type { ApprovalOptions, Interrupt, Snapshot } from "./snapshot.js";

/** What src/decision.rs reads. */
export interface Decision {
  choice: "approve" | "edit" | "answer" | "deny" | "fail" | "cancel";
  text?: string;
  always?: string;
  exactArgs?: boolean;
}

type Decide = (id: string, decision: Decision) => Promise<Snapshot>;
export type DecisionOptions = ApprovalOptions & { reason?: string };

/** The methods are not enumerable, so that a snapshot can be cloned, posted and compared. */
export function bind(interrupt: Interrupt, decide: Decide): void {
  const { id, kind } = interrupt;
  const methods = {
    resolveInterrupt: async (value: unknown, options?: DecisionOptions) =>
      decide(id, decisionOf(kind, value, options)),
    deny: async (reason?: string) => decide(id, { choice: "deny", text: words(reason) }),
    fail: async (message: string) => decide(id, { choice: "fail", text: words(message) }),
    cancel: () => decide(id, { choice: "cancel" }),
  };
  for (const [name, value] of Object.entries(methods)) {
    Object.defineProperty(interrupt, name, { value });
  }
}

export function decisionOf(
  kind: Interrupt["kind"],
  value: unknown,
  options?: DecisionOptions,
): Decision {
  if (kind === "tool-approval" && typeof value === "boolean") return verdict(value, options);
  if (options !== undefined) refuse("only an approval, given as true or false, takes options");
  if (kind === "elicitation" && value === undefined) return { choice: "approve" };
  return { choice: "answer", text: json(value) };
}

/** Anything unclear approves nothing. A misspelt `editedArgs` must not run the model's own. */
function verdict(approved: boolean, options: DecisionOptions = {}): Decision {
  if (!isPlain(options as unknown)) refuse("the options of a decision must be a plain object");
  const known = approved ? ["editedArgs", "always", "exactArgs"] : ["reason"];
  const [stray] =
    Object.entries(options).find(([key, value]) => value !== undefined && !known.includes(key)) ??
    [];
  if (stray) refuse(`resolveInterrupt(${approved}) takes ${known.join(", ")}, not ${stray}`);

  const { editedArgs, always = false, exactArgs, reason } = options;
  if (!approved) return { choice: "deny", text: words(reason) };
  if (exactArgs !== undefined && typeof exactArgs !== "boolean")
    refuse("`exactArgs` is true or false");
  const grant =
    always === false ? {} : { always: always === true ? "thread" : words(always), exactArgs };
  if (editedArgs === undefined) return { choice: "approve", ...grant };
  const text = typeof editedArgs === "string" ? editedArgs : json(editedArgs);
  return { choice: "edit", text, ...grant };
}

/** What a person decided must arrive whole, so not even an `undefined` member is dropped. */
function json(value: unknown): string {
  return refusing("invalid-decision", () => exactJson(value, () => false));
}

function words(text: unknown = ""): string {
  return typeof text === "string" ? text : refuse(`expected a string, not a ${typeof text}`);
}

function refuse(problem: string): never {
  throw new CountersignError("invalid-decision", `${problem}; the question is still open`);
}
