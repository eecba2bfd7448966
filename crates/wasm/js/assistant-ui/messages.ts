// A thread as assistant-ui's tree of messages, in which all of a turn's reply is one message.

import type { SessionView } from "../session.js";
import type { Interrupt, Part } from "../snapshot.js";
import {
  type AssistantPart,
  type UserPart,
  assistantPartOf,
  questionPartOf,
  userPartOf,
} from "./parts.js";

type Status =
  | { type: "running" }
  | { type: "complete"; reason: "stop" }
  | { type: "requires-action"; reason: "interrupt" }
  | { type: "incomplete"; reason: "cancelled" | "error"; error?: string };

export type ThreadMessage = { id: string; createdAt: Date } & (
  | { role: "user"; content: UserPart[]; attachments: []; metadata: { custom: {} } }
  | { role: "assistant"; content: AssistantPart[]; status: Status; metadata: typeof METADATA }
);

export interface Repository {
  readonly exported: {
    headId: string | null;
    messages: { message: ThreadMessage; parentId: string | null }[];
  };
  /** The thread's own id for each of the person's messages. */
  readonly messageIds: ReadonlyMap<string, string>;
  /** The branch that each message which is not shown stands for. */
  readonly branches: ReadonlyMap<string, number>;
  /** The open question of each call that has one. */
  readonly questionIds: ReadonlyMap<string, string>;
}

const METADATA = {
  unstable_state: null,
  unstable_annotations: [],
  unstable_data: [],
  steps: [],
  custom: {},
} as const;
const COMPLETE = { type: "complete", reason: "stop" } as const;

/** assistant-ui draws a message again unless it is the same object. The key is its first part. */
const messages = new WeakMap<object, { from: readonly unknown[]; value: ThreadMessage }>();
const repositories = new WeakMap<object, { from: readonly unknown[]; value: Repository }>();

function remembered<Value>(
  memory: WeakMap<object, { from: readonly unknown[]; value: Value }>,
  from: readonly [object, ...unknown[]],
  make: () => Value,
): Value {
  const last = memory.get(from[0]);
  if (last?.from.length === from.length && last.from.every((it, at) => it === from[at])) {
    return last.value;
  }
  const value = make();
  memory.set(from[0], { from, value });
  return value;
}

export function repositoryOf(chat: SessionView): Repository {
  const { parts, forks, interrupts, status, error } = chat;
  return remembered(repositories, [parts, forks, interrupts, status, error], () => build(chat));
}

function build(chat: SessionView): Repository {
  const exported: Repository["exported"] = { headId: null, messages: [] };
  const [messageIds, branches] = [new Map<string, string>(), new Map<string, number>()];
  const turns = turnsOf(chat);
  for (const turn of turns) {
    const { prompt, reply } = turn;
    const [first] = prompt;
    if (first) {
      const parentId = exported.headId;
      const fork = chat.forks.find(({ messageId }) => messageId === first.messageId);
      const { branches: versions = [0], shown = 0 } = fork ?? {};
      // assistant-ui keeps siblings in the order in which it met them, so all get new ids together.
      for (const [at, branch] of versions.entries()) {
        const id = fork ? `${first.messageId} ${at} ${shown}/${versions.length}` : first.messageId;
        const make = () => userMessage(id, prompt);
        const message = at === shown ? remembered(messages, [first, id, ...prompt], make) : make();
        exported.messages.push({ message, parentId });
        if (at !== shown) branches.set(id, branch);
        else messageIds.set((exported.headId = id), first.messageId);
      }
    }

    const isLatest = turn === turns.at(-1);
    const status = isLatest ? statusOf(chat) : COMPLETE;
    if (reply.length === 0 && status === COMPLETE) continue;
    const id = `${exported.headId ?? chat.threadId} reply`;
    const make = () => assistantMessage(id, reply, isLatest ? chat.interrupts : [], status);
    const message =
      status === COMPLETE ? remembered(messages, [reply[0]!, id, ...reply], make) : make();
    exported.messages.push({ message, parentId: exported.headId });
    exported.headId = id;
  }
  const asked = chat.parts.filter((it) => it.type === "call").filter((it) => it.question);
  const questionIds = new Map(asked.map(({ id, question }) => [id, question!]));
  return { exported, messageIds, branches, questionIds };
}

/** There is always one, since its reply is where an error shows. */
function turnsOf({ parts, messages: history }: SessionView) {
  const roles = new Map(history.map(({ id, role }) => [id, role]));
  const turns: { prompt: Part[]; reply: Part[] }[] = [{ prompt: [], reply: [] }];
  for (const part of parts) {
    const role = part.type === "correction" ? "assistant" : roles.get(part.messageId);
    const last = turns.at(-1)!;
    if (role === "system" || role === "developer") continue;
    if (role !== "user") last.reply.push(part);
    else if (last.prompt[0]?.messageId === part.messageId) last.prompt.push(part);
    else turns.push({ prompt: [part], reply: [] });
  }
  return turns;
}

function statusOf({ status, error }: SessionView): Status {
  if (status === "running") return { type: "running" };
  if (status === "waiting") return { type: "requires-action", reason: "interrupt" };
  if (error) return { type: "incomplete", reason: "error", error: error.message };
  return status === "cancelled" ? { type: "incomplete", reason: "cancelled" } : COMPLETE;
}

function userMessage(id: string, parts: readonly Part[]): ThreadMessage {
  const content = parts.flatMap(userPartOf);
  return {
    id,
    createdAt: new Date(),
    role: "user",
    content,
    attachments: [],
    metadata: { custom: {} },
  };
}

function assistantMessage(
  id: string,
  parts: readonly Part[],
  interrupts: readonly Interrupt[],
  status: Status,
): ThreadMessage {
  // An agent may ask about no call at all.
  const apart = interrupts.filter(
    (open) => !parts.some((it) => it.type === "call" && it.question === open.id),
  );
  const content = [
    ...parts.flatMap((it) => assistantPartOf(it, interrupts)),
    ...apart.map(questionPartOf),
  ];
  return { id, createdAt: new Date(), role: "assistant", content, status, metadata: METADATA };
}
