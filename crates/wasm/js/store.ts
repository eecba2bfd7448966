// Applies the core's changes to a frozen snapshot.

import type * as generated from "./generated.js";
import type { Grant, Interrupt, Snapshot, Subagent } from "./snapshot.js";
import { Draft, share } from "./tree.js";

export function emptySnapshot(threadId: string): Snapshot {
  const history = { messages: [], parts: [], steps: [], subagents: [], usage: [] };
  const branches = [{ number: 1, current: true, prompt: "", answer: "" }];
  const turn = { status: "idle", interrupts: [], cards: [], calls: [], queue: [] } as const;
  const rest = { threadId, title: "", state: {}, branches, forks: [], grants: [] };
  return share(undefined, { ...rest, ...history, ...turn });
}

/** Gives a question its methods, which must not be enumerable. */
type Bind = (question: generated.Interrupt) => Interrupt;

export class Store {
  #draft: Draft<Snapshot>;
  /** The questions as the core has them. Each gets its card, which is a change of its own. */
  #interrupts: readonly generated.Interrupt[] = [];
  readonly #bind: Bind;

  constructor(threadId: string, bind: Bind) {
    this.#draft = new Draft(emptySnapshot(threadId));
    this.#bind = bind;
  }

  /** The same object as the last time, unless something has changed. */
  snapshot(): Snapshot {
    return this.#draft.seal();
  }

  apply(changes: readonly generated.Change[]): void {
    for (const change of changes) this.#apply(change);
    if (changes.some(({ type }) => type === "interrupts" || type === "cards")) {
      this.#replace({ interrupts: this.#questions(this.snapshot().cards) });
    }
  }

  /** Takes all of the journal's. */
  setGrants(all: readonly Grant[]): void {
    const { threadId } = this.snapshot();
    this.#replace({ grants: all.filter((grant) => (grant.threadId ?? threadId) === threadId) });
  }

  #apply(change: generated.Change): void {
    const draft = this.#draft;
    switch (change.type) {
      case "snapshot": {
        const { turn, subagents, ...rest } = change.snapshot;
        this.#interrupts = turn.interrupts;
        return this.#replace({
          ...rest,
          ...statusOf(turn),
          output: turn.output,
          calls: turn.calls as Snapshot["calls"],
          interrupts: this.#questions(rest.cards),
          subagents: subagents.map(flatten),
        });
      }
      case "text":
      case "reasoning":
        draft.append(["messages", change.message, "content"], change.delta);
        return draft.append(["parts", change.part, "text"], change.delta);
      case "arguments": {
        const call = ["messages", change.message, "toolCalls", change.call];
        draft.append([...call, "function", "arguments"], change.delta);
        if (change.arguments === undefined) return;
        return draft.set(["parts", change.part, "arguments"], change.arguments);
      }
      case "activity":
        draft.patch(["messages", change.message, "content"], change.patch);
        return draft.patch(["parts", change.part, "content"], change.patch);
      case "state-patch":
        return draft.patch(["state"], change.patch);
      case "state":
        return this.#replace({ state: change.state });
      case "title":
        return this.#replace({ title: change.title });
      case "status":
        return this.#replace(statusOf(change));
      case "output":
        return this.#replace({ output: change.output });
      case "turn-text":
      case "turn-usage":
      case "correction":
        return;
      case "interrupts":
        this.#interrupts = this.#interrupts.toSpliced(change.at, change.remove, ...change.insert);
        return;
      case "subagents":
        return this.#splice(change.type, change, change.insert.map(flatten));
      default:
        return this.#splice(change.type, change, change.insert);
    }
  }

  #splice(name: Lists, { at, remove }: { at: number; remove: number }, insert: readonly object[]) {
    const list: readonly object[] = this.snapshot()[name];
    // A splice spans all from its first difference to its last, so some items may be the same.
    const inserted = share(list.slice(at, at + remove), insert);
    this.#draft.set(
      [name],
      Object.freeze(list.slice(0, at).concat(inserted, list.slice(at + remove))),
    );
  }

  /** A member that is `undefined` is taken out. */
  #replace(members: Partial<Snapshot>): void {
    const last = this.snapshot();
    const next = Object.entries({ ...last, ...members }).filter(([, value]) => value !== undefined);
    this.#draft = new Draft(share(last, Object.fromEntries(next) as unknown as Snapshot));
  }

  #questions(cards: Snapshot["cards"]): Interrupt[] {
    return this.#interrupts.map((it, at) => this.#bind(Object.assign({ card: cards[at] }, it)));
  }
}

type Lists = Extract<generated.Change, { at: number }>["type"] & keyof Snapshot;

function statusOf(turn: generated.Status) {
  return { status: turn.status, error: turn.status === "failed" ? turn.error : undefined };
}

function flatten({ started, status }: generated.Subagent): Subagent {
  const { subagentRunId, name, description } = started;
  return { subagentRunId, name, ...(description !== undefined && { description }), status };
}
