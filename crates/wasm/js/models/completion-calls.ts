// Puts calls together from their fragments. A server's `index` and `id` are only hints.

import type { ToolDefinition } from "../protocol.js";
import { parse } from "./prompt.js";
import { Draft, type Sequence } from "./sequence.js";

export interface Fragment {
  index?: number | null;
  id?: string | null;
  function?: { name?: string | null; arguments?: unknown };
  extra_content?: unknown;
}

class CallDraft extends Draft {
  index?: number;
  id?: string;
  extra_content?: unknown;

  get isComplete(): boolean {
    return /["}]\s*$/.test(this.arguments) && parse(this.arguments) !== undefined;
  }
}

export class Calls {
  /** Those that are in the sequence, in its order. */
  readonly made: CallDraft[] = [];
  readonly #drafts: CallDraft[] = [];
  readonly #sequence: Sequence;
  readonly #tools: string[];

  constructor(sequence: Sequence, tools: readonly ToolDefinition[]) {
    this.#sequence = sequence;
    this.#tools = tools.map(({ name }) => name);
  }

  /** A fragment that `isWhole` is known to begin a call. */
  add(fragment: Fragment, isWhole: boolean): void {
    const [index, id] = [fragment.index ?? undefined, fragment.id || undefined];
    const [name, given] = [fragment.function?.name ?? "", fragment.function?.arguments ?? ""];
    const text = typeof given === "string" ? given : JSON.stringify(given);
    let call = isWhole ? undefined : this.#continued(name, index, id);
    if (!call && !name && !text.trim()) {
      // A signature may come by itself, after its call.
      const last = this.#drafts.at(-1);
      if (last) last.extra_content ??= fragment.extra_content;
      return;
    }
    if (!call) {
      for (const earlier of this.#drafts) earlier.isWhole ||= earlier.isComplete;
      call = Object.assign(new CallDraft(name), { index, id });
      // The server may merely be saying a call again, which only its end can show.
      if (!this.#drafts.some((it) => id && it.id === id)) this.#make(call);
      this.#drafts.push(call);
    } else if (call.isWhole && text.trim()) {
      throw new Error("the server added to a call that was already whole, so nothing ran; retry");
    }
    if (call.tool !== name) call.tool += name;
    call.append(text);
    call.id ??= id;
    call.extra_content ??= fragment.extra_content;
  }

  finish(): void {
    for (const call of this.#drafts) {
      call.isWhole = true;
      const isRestated = (earlier: CallDraft) =>
        earlier.id === call.id &&
        agree(earlier.index, call.index) &&
        earlier.tool === call.tool &&
        [earlier.arguments, ""].includes(call.arguments);
      if (!this.made.includes(call) && !this.made.some(isRestated)) this.#make(call);
    }
  }

  #make(call: CallDraft): void {
    this.made.push(call);
    this.#sequence.add(call);
  }

  #continued(name: string, index?: number, id?: string): CallDraft | undefined {
    const drafts = this.#drafts;
    const byHints = drafts.findLast((it) => agree(it.index, index) && agree(it.id, id));
    if (!name) {
      // Some servers make up an id for each fragment, or count fragments in the index.
      const open = (it?: CallDraft) => (it?.isComplete ? undefined : it);
      return (
        byHints ??
        open(drafts.findLast((it) => id && it.id === id)) ??
        open(drafts.findLast((it) => agree(it.index, index)))
      );
    }
    if (!byHints) return undefined;
    const { tool } = byHints;
    const spellsAName =
      !byHints.arguments &&
      !this.#tools.includes(tool) &&
      this.#tools.some((it) => it.startsWith(tool + name));
    return !tool || spellsAName || (tool === name && !byHints.isComplete) ? byHints : undefined;
  }
}

/** Whether two hints do not contradict each other. */
function agree<Hint>(one?: Hint, other?: Hint): boolean {
  return one === undefined || other === undefined || one === other;
}
