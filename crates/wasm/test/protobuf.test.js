import assert from "node:assert/strict";
import { test } from "node:test";

import { encode } from "@ag-ui/proto";
import { createChatClient, loadProtobuf } from "countersign";

import { agent, say } from "./harness.js";

const headers = { "content-type": "application/vnd.ag-ui.event+proto" };

/** @param {Uint8Array} message */
function framed(message) {
  const length = Buffer.alloc(4);
  length.writeUInt32BE(message.length);
  return Buffer.concat([length, message]);
}

/** The snapshot after a run that has these frames. @param {Uint8Array[]} frames */
async function after(...frames) {
  const chat = await createChatClient({
    connection: {
      connect(_messages, _data, _signal, { threadId, runId }) {
        const [start, end] = ["RUN_STARTED", "RUN_FINISHED"].map((type) =>
          encode(/** @type {any} */ ({ type, threadId, runId })),
        );
        return new Response(Buffer.concat([start, ...frames, end].map(framed)), { headers });
      },
    },
  });
  await chat.sendMessage("hi");
  return chat.getSnapshot();
}

test("the decoder is loaded for the first reply in protobuf, even after a failed load", async (t) => {
  const instantiate = t.mock.method(WebAssembly, "instantiate");
  const loaded = () =>
    instantiate.mock.calls.flatMap((it) => Object.keys(Object(it.arguments[1]))).join();
  const chat = await createChatClient({ connection: agent(say("in JSON")) });
  await chat.sendMessage("hi");
  assert.match(loaded(), /core_bg/);
  assert.doesNotMatch(loaded(), /protobuf_bg/);

  await assert.rejects(loadProtobuf(new Uint8Array(8)), /serve countersign\/protobuf\.wasm/);
  const text = [
    { type: "TEXT_MESSAGE_START", messageId: "m", role: "assistant" },
    { type: "TEXT_MESSAGE_CONTENT", messageId: "m", delta: "in protobuf é" },
    { type: "TEXT_MESSAGE_END", messageId: "m" },
  ];
  const { messages } = await after(...text.map((event) => encode(/** @type {any} */ (event))));
  assert.equal(messages.at(-1)?.content, "in protobuf é");
  assert.match(loaded(), /protobuf_bg/);
});

test("a frame that is no event fails the run, and one of a later kind is dropped", async () => {
  assert.match(String((await after(Uint8Array.of(0xff))).error?.message), /is no protobuf event/);
  // An empty message in field 200.
  assert.equal((await after(Uint8Array.of(0xc2, 0x0c, 0))).error, undefined);
});
