// Turns what the core reports into snapshots.

import type { AgUiEvent, Json, Message, PatchOperation } from "./protocol.js";
import type { Failure, Interrupt, Notice, Snapshot } from "./snapshot.js";
import { Draft, share } from "./tree.js";

/** The JSON of src/changes.rs. */
export interface Changes {
  stale: boolean;
  edits: Edit[];
  patches: PatchOperation[][];
  notices: Notice[];
  events: AgUiEvent[];
}

type Edit =
  | { to: "text" | "arguments"; id: string; delta: string }
  | { to: "activity"; id: string; kind: string; patch: PatchOperation[] };

/** The JSON of src/view.rs. */
export interface View extends Pick<Snapshot, "messages" | "interrupts" | "calls"> {
  state?: Json;
  rest: Pick<Snapshot, "status" | "error" | "steps" | "subagents" | "usage">;
}

export function emptySnapshot(threadId: string): Snapshot {
  const lists = { messages: [], interrupts: [], calls: [], steps: [], subagents: [], usage: [] };
  return share(undefined, { threadId, status: "idle", state: {}, ...lists });
}

export class Store {
  #draft: Draft<Snapshot>;
  readonly #bind: (interrupt: Interrupt) => void;

  /** `bind` gives an interrupt its methods, which must not be enumerable. */
  constructor(threadId: string, bind: (interrupt: Interrupt) => void) {
    this.#draft = new Draft(emptySnapshot(threadId));
    this.#bind = bind;
  }

  /** The same object as the last time, unless something has changed. */
  snapshot(): Snapshot {
    return this.#draft.seal();
  }

  replace(view: View): void {
    const last = this.snapshot();
    const { state = last.state, rest, ...lists } = view;
    lists.interrupts.forEach(this.#bind);
    this.#draft = new Draft(share(last, { threadId: last.threadId, ...rest, ...lists, state }));
  }

  fail(error: Failure): void {
    const last = this.snapshot();
    this.#draft = new Draft(share(last, { ...last, status: "failed", error }));
  }

  /** Says whether that brought the snapshot up to date. If not, it needs a new view. */
  apply({ stale, edits, patches }: Changes): boolean {
    for (const patch of patches) this.#draft.patch(["state"], patch);
    return !stale && edits.every((edit) => this.#edit(edit));
  }

  // What streams is nearly always in the last message, so the searches are short.
  #edit(edit: Edit): boolean {
    const { messages } = this.#draft.root;
    const isTarget = ({ id }: { id: string }) => id === edit.id;
    if (edit.to === "arguments") {
      const at = messages.findLastIndex((message) => callsOf(message).some(isTarget));
      const calls = callsOf(messages[at]);
      const place = calls.findLastIndex(isTarget);
      const text = calls[place]?.function.arguments;
      if (text === undefined) return false;
      const path = ["messages", at, "toolCalls", place, "function", "arguments"];
      this.#draft.set(path, text + edit.delta);
      return true;
    }

    const at = messages.findLastIndex(isTarget);
    const message = messages[at];
    if (edit.to === "activity" && message?.role === "activity") {
      this.#draft.set(["messages", at, "activityType"], edit.kind);
      this.#draft.patch(["messages", at, "content"], edit.patch);
    } else if (edit.to === "text" && typeof message?.content === "string") {
      this.#draft.set(["messages", at, "content"], message.content + edit.delta);
    } else {
      return false;
    }
    return true;
  }
}

function callsOf(message: Message | undefined) {
  return (message?.role === "assistant" && message.toolCalls) || [];
}
