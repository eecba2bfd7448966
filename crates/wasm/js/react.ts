import { useEffect, useInsertionEffect, useMemo, useState, useSyncExternalStore } from "react";

import type { ThreadsJournal } from "./journal.js";
import { isAnswering } from "./loading.js";
import type { ChatOptions } from "./options.js";
import type { InputSchema } from "./schema.js";
import { type Commands, Session, type SessionView, loadingView } from "./session.js";
import { StableJournal } from "./stable-journal.js";
import { Threads, type ThreadsSnapshot } from "./threads.js";
import { type ToolList, typed } from "./tools.js";

export interface Chat<Tools extends ToolList = ToolList>
  extends SessionView<Tools>, Commands<Tools> {
  /** Whether an answer is on its way: the status is `running`, or `loading` with a message sent. */
  readonly isLoading: boolean;
}

/**
 * A thread. Each render's options replace those before, as with `updateOptions`. Another `threadId`
 * or `journal` shows another thread, and the run and tools of the one before go on.
 */
export function useChat<
  const Schemas extends readonly InputSchema[],
  const Tools extends ToolList = ToolList,
>(given: ChatOptions<Schemas, Tools>): Chat<Tools> {
  const options = given as ChatOptions;
  const [session] = useState(() => new Session(options));
  // This comes before every other effect, so no child can decide under the options before.
  useInsertionEffect(() => session.follow(options));
  useEffect(() => session.mount(), [session]);
  useEffect(() => session.refresh());

  const latest = useSyncExternalStore(session.subscribe, session.view, session.view);
  const view = session.isFor(options) ? latest : loadingView(options);
  return useMemo(
    () => typed<Chat<Tools>>({ ...view, ...session.commands, isLoading: isAnswering(view) }),
    [view, session],
  );
}

export interface ThreadList extends ThreadsSnapshot, Pick<Threads, "rename" | "delete"> {}

/** The journal's threads, kept up to date. To open one, give its id to `useChat`. */
export function useThreads(given: ThreadsJournal): ThreadList {
  const [stable] = useState(() => new StableJournal<ThreadsJournal>());
  useInsertionEffect(() => void stable.commit(given));
  const journal = stable.choose(given);
  const threads = useMemo(() => new Threads(journal), [journal]);
  const view = useSyncExternalStore(threads.subscribe, threads.getSnapshot, threads.getSnapshot);
  return useMemo(
    () => ({ ...view, rename: threads.rename, delete: threads.delete }),
    [view, threads],
  );
}
