// Many threads on one journal.

import { Background } from "./background.js";
import { ChatClient } from "./client.js";
import { renameThread, threadInfo } from "./core/core.js";
import { CountersignError, type ErrorCode, describe, fromCore } from "./errors.js";
import type { Command } from "./generated.js";
import { GRANTS, type ThreadsJournal } from "./journal.js";
import { JournalHost } from "./journal-host.js";
import { loadWasm } from "./load.js";
import { driverOf } from "./open-thread.js";
import { type ChatOptions, asChanges, randomId } from "./options.js";
import { needsDriver } from "./publisher.js";
import type { InputSchema } from "./schema.js";
import type { ThreadInfo } from "./snapshot.js";
import { Subscribers } from "./subscribers.js";
import { keepAlive, startTimer } from "./timer.js";
import { type ToolList, typed } from "./tools.js";
import { freeze, share } from "./tree.js";

/** Nothing is appended when a question expires, or when the tab that runs a thread dies. */
const LOOK_AGAIN_AFTER = 2000;
/** A client that was just closed needs a moment to give up its lease. */
const [DELETE_TRIES, DELETE_PAUSE] = [20, 50];

/** It is frozen, and shares the threads that did not change with the one before. */
export interface ThreadsSnapshot {
  readonly status: "loading" | "ready" | "failed";
  /** Why the status is `failed`. */
  readonly error?: { readonly code: ErrorCode; readonly message: string };
  /** The last used first. */
  readonly threads: readonly ThreadInfo[];
}

/**
 * The threads of a journal. A new id is a new thread, which is listed from its first message. The
 * functions need no `this`.
 */
export class Threads {
  readonly #journal: ThreadsJournal;
  readonly #host: JournalHost;
  readonly #subscribers = new Subscribers<ThreadsSnapshot>(
    freeze({ status: "loading", threads: [] }),
    console.error,
  );
  /** The threads to read again. */
  #stale: Set<string> | "all" = "all";
  #reading = Promise.resolve();
  #unwatch?: () => void;
  #stopTimer?: () => void;

  /** Nothing is read until someone subscribes or asks. */
  constructor(journal: ThreadsJournal) {
    const needed = ["threads", "delete", "watchAll"] as const;
    const missing = needed.find((name) => typeof journal?.[name] !== "function");
    if (missing) {
      const problem = `listing threads needs a journal with \`${missing}\``;
      throw new CountersignError("invalid-input", `${problem}, such as indexedDbJournal()`);
    }
    this.#journal = journal;
    this.#host = new JournalHost(journal, console.error);
  }

  /** The same object until something changes. It is kept up to date while anyone subscribes. */
  readonly getSnapshot = (): ThreadsSnapshot => this.#subscribers.latest;

  /** Tells `subscriber` of each change, whichever tab made it, until the function it gives is called. */
  readonly subscribe = (subscriber: (snapshot: ThreadsSnapshot) => unknown): (() => void) => {
    const unsubscribe = this.#subscribers.add(subscriber);
    if (!this.#unwatch) {
      this.#unwatch = this.#journal.watchAll((id) => void (id !== GRANTS && this.#refresh([id])));
      void this.#refresh("all");
    }
    return () => {
      unsubscribe();
      if (!this.#subscribers.isEmpty) return;
      this.#unwatch?.();
      this.#stopTimer?.();
      this.#unwatch = undefined;
    };
  };

  /** Reads the list afresh. */
  readonly list = async (): Promise<readonly ThreadInfo[]> => {
    await this.#refresh("all");
    const { threads, error } = this.#subscribers.latest;
    if (error) throw new CountersignError(error.code, error.message);
    return threads;
  };

  /** A client for the thread, or for a new one. If it was left and is still at work, it is that client. */
  readonly open = <
    const Schemas extends readonly InputSchema[],
    const Tools extends ToolList = ToolList,
  >(
    options: Omit<ChatOptions<Schemas, Tools>, "journal">,
  ): ChatClient<Tools> => {
    const [threadId, journal] = [options?.threadId ?? randomId(), this.#journal];
    const left = Background.of(journal).take(threadId);
    try {
      left?.updateOptions(asChanges(options as ChatOptions));
    } catch (thrown) {
      if (left) this.leave(left);
      throw thrown;
    }
    return typed(left ?? new ChatClient({ ...(options as ChatOptions), threadId, journal }));
  };

  /** Closes the client once its run and tools are done, and it has no question that can expire. */
  readonly leave = (client: ChatClient): void =>
    Background.of(this.#journal).leave({ client, threadId: client.getSnapshot().threadId });

  /** A blank title brings back the start of the first message. */
  readonly rename = (id: string, title: string): Promise<void> =>
    this.#change(id, async () => {
      title = String(title).toWellFormed();
      const isDone = await this.#tellDriver(id, { type: "rename", title });
      if (!isDone) await renameThread(this.#host, id, title);
    });

  /**
   * Erases a thread with its audit and its grants. What this page runs in it is stopped first. It is
   * refused as `in-use` while another tab runs it.
   */
  readonly delete = (id: string): Promise<void> =>
    this.#change(id, async () => {
      for (let tries = 1; ; tries++) {
        await this.#tellDriver(id, { type: "stop" });
        try {
          return await this.#journal.delete(id);
        } catch (thrown) {
          if (Object(thrown).code !== "in-use" || tries === DELETE_TRIES) throw thrown;
        }
        await this.#host.sleep(DELETE_PAUSE).done;
      }
    });

  async #change(id: string, work: () => Promise<void>): Promise<void> {
    if (typeof id !== "string") throw new CountersignError("invalid-input", "give a thread's id");
    try {
      await keepAlive(this.#load().then(work));
    } catch (thrown) {
      throw errorOf(thrown);
    }
    if (this.#unwatch) await this.#refresh([id]);
  }

  /** Gives whether this page drives the thread. One that was left may close at any moment. */
  async #tellDriver(id: string, command: Command): Promise<boolean> {
    try {
      return (await driverOf(this.#journal, id)?.run(command)) !== undefined;
    } catch (thrown) {
      if (fromCore(thrown).code === "closed") return false;
      throw thrown;
    }
  }

  #load(): Promise<unknown> {
    return Promise.all([loadWasm(), this.#journal.open?.()]);
  }

  /** What changes during one reading is gathered for the next. */
  #refresh(ids: readonly string[] | "all"): Promise<void> {
    if (ids === "all") this.#stale = ids;
    else if (this.#stale !== "all") for (const id of ids) this.#stale.add(id);
    return (this.#reading = this.#reading.then(() => this.#read()));
  }

  async #read(): Promise<void> {
    const [stale, last] = [this.#stale, this.#subscribers.latest];
    if (stale !== "all" && stale.size === 0) return;
    this.#stale = new Set();
    let next: ThreadsSnapshot;
    try {
      await this.#load();
      const threads = stale === "all" ? [] : last.threads.filter(({ id }) => !stale.has(id));
      // One at a time, so that only one is ever in memory.
      for (const id of stale === "all" ? await this.#journal.threads() : stale) {
        const info: ThreadInfo | null = JSON.parse(await threadInfo(this.#host, id));
        if (info) threads.push(info);
      }
      threads.sort((one, other) => Date.parse(other.updatedAt) - Date.parse(one.updatedAt));
      next = { status: "ready", threads };
    } catch (thrown) {
      const { code, message } = errorOf(thrown);
      next = { status: "failed", error: { code, message }, threads: last.threads };
      this.#stale = "all";
    }
    this.#subscribers.publish(share(last, next));

    this.#stopTimer?.();
    const unsure = next.threads.filter(needsDriver).map(({ id }) => id);
    if (!this.#unwatch || unsure.length === 0) return;
    this.#stopTimer = startTimer(LOOK_AGAIN_AFTER, () => void this.#refresh(unsure));
  }
}

/** Whatever the core did not throw, the journal did. */
function errorOf(thrown: unknown): CountersignError {
  if (thrown instanceof CountersignError || Array.isArray(thrown)) return fromCore(thrown);
  const problem = `the journal's storage failed: ${describe(thrown)}`;
  return new CountersignError("journal", problem, { cause: thrown });
}
