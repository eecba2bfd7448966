export type ErrorCode =
  | "busy"
  | "unknown-interrupt"
  | "already-decided"
  | "expired"
  | "invalid-decision"
  | "invalid-input"
  | "invalid-policy"
  | "invalid-tool"
  | "invalid-schema"
  | "invalid-output"
  | "no-output"
  | "tool-unavailable"
  | "nothing-to-retry"
  | "nothing-to-regenerate"
  | "unknown-message"
  | "not-editable"
  | "unknown-branch"
  | "not-queued"
  | "unknown-grant"
  | "unknown-thread"
  | "in-use"
  | "journal"
  | "storage-unavailable"
  | "closed"
  | "load"
  | "callback"
  | "internal";

/** A refused command. A turn that began and went wrong is no error: its status is `failed`. */
export class CountersignError extends Error {
  override readonly name = "CountersignError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/**
 * A tool throws this when it may have had its effect and cannot tell, as when a request gets no
 * reply. The message completes "The outcome of this call is unknown, because ...".
 */
export class OutcomeUnknown extends Error {
  override readonly name = "OutcomeUnknown";
}

export function closedError(): CountersignError {
  return new CountersignError("closed", "the client is closed; create another");
}

export function inUseError(): CountersignError {
  const problem = "the thread is in use in another tab, or by another client";
  return new CountersignError("in-use", `${problem}; finish or stop its turn there, or close that`);
}

/** What the core threw, as an error. */
export function fromCore(thrown: unknown): CountersignError {
  if (thrown instanceof CountersignError) return thrown;
  if (!Array.isArray(thrown)) {
    return new CountersignError("internal", describe(thrown), { cause: thrown });
  }
  // The core's own words for this one are Rust's.
  return thrown[0] === "in-use" ? inUseError() : new CountersignError(thrown[0], thrown[1]);
}

/** Anything that was thrown, and its causes, on one line. This never throws. */
export function describe(thrown: unknown): string {
  try {
    const words = causes(thrown).map((cause) => {
      const { message } = Object(cause);
      if (typeof message === "string" && message) return message;
      const isPlain = typeof cause === "object" && !(cause instanceof Error);
      return isPlain ? JSON.stringify(cause) : String(cause);
    });
    return words.reduce((text, next) => (text.includes(next) ? text : `${text}: ${next}`));
  } catch {
    return "it threw something that cannot be shown";
  }
}

/** Wrapping an unknown outcome in another error must not turn it into a plain failure. */
export function isOutcomeUnknown(thrown: unknown): boolean {
  try {
    return causes(thrown).some((cause) => cause instanceof OutcomeUnknown);
  } catch {
    return false;
  }
}

function causes(thrown: unknown): unknown[] {
  const chain = [thrown];
  for (let next = thrown; next instanceof Error && next.cause && chain.length < 8;) {
    chain.push((next = next.cause));
  }
  return chain;
}

/** Calls the application's code, and gives `report` what that throws or rejects with. */
export function guard(callback: () => unknown, report: (thrown: unknown) => void): void {
  try {
    const result = callback();
    if (result instanceof Promise) result.catch(report);
  } catch (thrown) {
    report(thrown);
  }
}
