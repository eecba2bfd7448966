// What is shown of a thread before the core can say: its first messages, and those just sent.

import type { Content, Message } from "./protocol.js";
import type { Part, Snapshot } from "./snapshot.js";
import { emptySnapshot } from "./store.js";
import { share } from "./tree.js";

/** A message that waits for the thread to open. The core will give it another id. */
export interface Unsent {
  readonly id: string;
  readonly content: Content;
  readonly isQueued: boolean;
}

interface Known {
  threadId: string;
  initialMessages?: readonly Message[];
  unsent?: readonly Unsent[];
  /** Why the thread did not open. */
  error?: Snapshot["error"];
}

const UNSENT = "countersign.unsent-";

export const unsentId = (number: number) => UNSENT + number;

/** Whether a turn is running, or will be once the thread is open. */
export function isAnswering({ status, messages }: Pick<Snapshot, "status" | "messages">): boolean {
  return status === "loading" ? !!messages.at(-1)?.id?.startsWith(UNSENT) : status === "running";
}

/** It is `last` itself if nothing differs. It never throws, since it is made during a render. */
export function loadingSnapshot(known: Known, last?: Snapshot): Snapshot {
  const { threadId, initialMessages = [], unsent = [], error } = known;
  const status = error
    ? ({ status: "failed", error: { code: error.code, message: error.message } } as const)
    : ({ status: "loading" } as const);
  const empty = { ...emptySnapshot(threadId), ...status } as Snapshot;
  try {
    const waiting = unsent.filter(({ isQueued }, at) => isQueued && at > 0);
    const sent = unsent.filter((message) => !waiting.includes(message));
    const { messages, queue } = JSON.parse(
      JSON.stringify({
        messages: [
          ...initialMessages,
          ...sent.map(({ id, content }) => ({ id, role: "user", content })),
        ],
        queue: waiting.map(({ id, content }) => ({ id, content })),
      }),
    );
    return share(last, { ...empty, messages, queue, parts: messages.flatMap(partsOf) });
  } catch {
    // The core will say what is wrong with them.
    return share(last, empty);
  }
}

/** Only what was said. The stage of a call is for the core to tell. */
function partsOf({ id: messageId, role, content }: Message): Part[] {
  if (!content || role === "tool" || role === "activity") return [];
  if (role === "reasoning") return [{ type: "reasoning", messageId, text: content }];
  const from = { messageId, role: role === "developer" ? "system" : role } as const;
  if (typeof content === "string") return [{ type: "text", ...from, text: content }];
  return content.map((part) =>
    part.type === "text" && !Object(part.metadata).filename
      ? { type: "text", ...from, text: part.text }
      : { type: "media", messageId, media: part },
  );
}
