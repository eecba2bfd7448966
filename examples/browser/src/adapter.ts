// The connection adapter: from a writer's text to AG-UI events.

import type { AgUiEvent, Connection, Message } from "countersign";

/** Writes a line of words, and then perhaps a second line with the arguments of `add_cards`. */
export type Writer = (messages: Message[], signal: AbortSignal) => AsyncIterable<string>;

export function connectionTo(write: Writer): Connection {
  return {
    async *connect(messages, _data, signal, { threadId, runId }): AsyncIterable<AgUiEvent> {
      yield { type: "RUN_STARTED", threadId, runId };
      const [messageId, toolCallId] = [`${runId}-words`, `${runId}-call`];
      const call = { toolCallId, toolCallName: "add_cards", parentMessageId: messageId };
      let isCalling = false;
      for await (const piece of write(messages, signal)) {
        for (const [line, delta] of piece.split("\n").entries()) {
          isCalling ||= line > 0;
          if (!delta) continue;
          if (isCalling) yield { type: "TOOL_CALL_CHUNK", ...call, delta };
          else yield { type: "TEXT_MESSAGE_CHUNK", messageId, delta };
        }
      }
      yield { type: "RUN_FINISHED", threadId, runId };
    },
  };
}
