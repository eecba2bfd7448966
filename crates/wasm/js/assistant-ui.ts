// `countersign/assistant-ui`: a chat as assistant-ui's external store. It imports none of that.

import type { Input } from "./content.js";
import { CountersignError } from "./errors.js";
import { repositoryOf } from "./assistant-ui/messages.js";
import type { ContentPart, Json } from "./protocol.js";
import type { Commands, SessionView } from "./session.js";

/** What is read of assistant-ui's `AppendMessage`. */
export interface AppendMessage {
  readonly sourceId: string | null;
  readonly content: readonly AppendPart[];
  readonly attachments?: readonly {
    readonly name: string;
    readonly content: readonly AppendPart[];
  }[];
}

interface AppendPart {
  readonly type: string;
  readonly text?: string;
  readonly image?: string;
  readonly data?: unknown;
  readonly mimeType?: string;
  readonly filename?: string;
}

type Used = "sendMessage" | "editMessage" | "regenerate" | "switchBranch" | "stop" | "retry";

/** Give the result to `useExternalStoreRuntime`, at each render. `chat` is what `useChat` gives. */
export function externalStore(chat: SessionView & Pick<Commands, Used>) {
  const { status, interrupts } = chat;
  const repository = repositoryOf(chat);
  const idOf = (shown: string | null) => repository.messageIds.get(shown ?? "");

  const questionOn = (toolCallId: string) =>
    question(repository.questionIds.get(toolCallId) ?? toolCallId);
  function question(id: string) {
    const found = interrupts.find((it) => it.id === id);
    if (found) return found;
    throw new CountersignError("unknown-interrupt", "that question is no longer open");
  }

  return {
    messageRepository: repository.exported,
    isLoading: status === "loading",
    isRunning: status === "running",
    canResume: status === "failed" || status === "cancelled",

    onNew: async (message: AppendMessage) => void (await chat.sendMessage(inputOf(message))),
    onEdit: async (message: AppendMessage) =>
      void (await chat.editMessage(idOf(message.sourceId) ?? "", inputOf(message))),
    onReload: async (parentId: string | null) => void (await chat.regenerate(idOf(parentId))),
    onCancel: async () => void (await chat.stop()),
    onResume: async () => void (await chat.retry()),

    /** The person went to another branch. With any other type, assistant-ui wants a converter. */
    setMessages(messages: readonly any[]) {
      const branch = repository.branches.get(messages.at(-1)?.id ?? "");
      if (branch !== undefined) chat.switchBranch(branch).catch(console.error);
    },
    async onDelete() {
      throw new CountersignError("not-editable", "a message cannot be deleted; edit it instead");
    },

    async onRespondToToolApproval(response: {
      approvalId: string;
      approved: boolean;
      reason?: string;
    }) {
      const { approvalId, approved, reason } = response;
      const open = question(approvalId);
      if (approved === true) await open.resolveInterrupt(true);
      else await (open.kind === "agent" ? open.resolveInterrupt(false) : open.deny(reason));
    },
    async onAddToolResult(added: { toolCallId: string; result: unknown; isError: boolean }) {
      const open = questionOn(added.toolCallId);
      // A result of `true` would approve any other question.
      if (open.kind !== "tool-result") {
        throw new CountersignError("invalid-decision", "that call does not wait for a result");
      }
      const { result, isError } = added;
      const words = typeof result === "string" ? result : JSON.stringify(result);
      await (isError ? open.fail(words) : open.resolveInterrupt(result as Json));
    },
    onResumeToolCall({ toolCallId, payload }: { toolCallId: string; payload: unknown }) {
      const open = questionOn(toolCallId);
      if (open.kind !== "elicitation" && open.kind !== "agent") {
        throw new CountersignError("invalid-decision", "that call does not wait for an answer");
      }
      open.resolveInterrupt(payload as Json).catch(console.error);
    },
  };
}

function inputOf({ content, attachments = [] }: AppendMessage): Input {
  const [first] = content;
  if (first?.type === "text" && content.length + attachments.length === 1) return first.text ?? "";
  const attached = attachments.flatMap(({ name, content: parts }) =>
    parts.map((it) => partOf(it, name)),
  );
  return [...content.map((it) => partOf(it)), ...attached];
}

function partOf(part: AppendPart, name?: string): ContentPart {
  const filename = part.filename ?? name;
  const named = filename === undefined ? {} : { metadata: { filename } };
  if (part.type === "text") return { type: "text", text: part.text ?? "", ...named };
  const value = part.image ?? part.data;
  if (typeof value !== "string" || (part.type !== "image" && part.type !== "file")) {
    throw new CountersignError(
      "invalid-input",
      `a message cannot have a part of type ${part.type}`,
    );
  }
  const [header = "", stated] = /^data:([^;,]*)[^,]*;base64,/.exec(value) ?? [];
  const mimeType = stated || part.mimeType || (part.image ? "image/*" : "application/octet-stream");
  const kinds = ["image", "audio", "video"] as const;
  const type = kinds.find((it) => mimeType.startsWith(`${it}/`)) ?? "document";
  const source = /^https?:/.test(value)
    ? ({ type: "url", value, mimeType } as const)
    : ({ type: "data", value: value.slice(header.length), mimeType } as const);
  return { type, source, ...named };
}
