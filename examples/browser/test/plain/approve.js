// The package with no bundler. Node.js, a page and a worker all run this file.

import { createChatClient, indexedDbJournal } from "../../node_modules/countersign/dist/index.js";

export async function approve() {
  const chat = await createChatClient({
    connection: {
      async *connect(messages, _data, _signal, { threadId, runId }) {
        yield { type: "RUN_STARTED", threadId, runId };
        if (messages.at(-1)?.role === "user") {
          yield { type: "TOOL_CALL_CHUNK", toolCallId: "c1", toolCallName: "ping", delta: "{}" };
        }
        yield { type: "RUN_FINISHED", threadId, runId };
      },
    },
    tools: [{ name: "ping", description: "Ping", needsApproval: true, execute: () => "pong" }],
    journal: globalThis.indexedDB && indexedDbJournal(),
  });
  const { status, interrupts } = await chat.sendMessage("go");
  const { calls } = await interrupts[0].resolveInterrupt(true);
  await chat.close();
  return [status, calls[0].result];
}
