// Real AI SDK providers, pointed at a loopback server.

import assert from "node:assert/strict";
import { test } from "node:test";

import { createAnthropic } from "@ai-sdk/anthropic";
import * as v4 from "@ai-sdk/openai-compatible";
import { createChatClient } from "countersign";
import { aiSdk } from "countersign/ai-sdk";
import * as v2 from "openai-compatible-v2";
import * as v3 from "openai-compatible-v3";
import { z } from "zod";

import {
  delta,
  events,
  finish,
  fragment,
  modelServer,
  refusal,
  words,
} from "../../../crates/wasm/test/model-server.js";
import { tools } from "../pages/deck.js";

for (const [version, { createOpenAICompatible }] of Object.entries({ v2, v3, v4 })) {
  async function chatWith(t, ...replies) {
    const { url: baseURL, requests } = await modelServer(t, ...replies);
    const model = createOpenAICompatible({
      name: "local",
      baseURL,
      supportsStructuredOutputs: true,
    })("m");
    assert.equal(model.specificationVersion, version);
    const chat = await createChatClient({ model: aiSdk(model, { temperature: 0 }), tools });
    return { chat, requests };
  }

  test(`${version}: an image, reasoning, a call, its result and usage all cross`, async (t) => {
    const call = [
      fragment('{"names":', "add_cards"),
      fragment('["Sol Ring"]}'),
      finish("tool_calls"),
    ];
    const { chat, requests } = await chatWith(t, [delta({ reasoning_content: "hm" }), ...call]);
    const { interrupts } = await chat.sendMessage([
      "This one",
      new Blob(["png"], { type: "image/png" }),
    ]);
    assert.deepEqual(interrupts[0].arguments, { names: ["Sol Ring"] });
    const { parts, usage } = await interrupts[0].resolveInterrupt(true);
    assert.deepEqual(
      parts.map((it) => it.text ?? it.type),
      ["This one", "media", "hm", "call", "Done"],
    );
    assert.deepEqual([usage[0].inputTokens, usage[0].outputTokens], [14, 6]);
    const {
      temperature,
      tools: offered,
      messages: [asked, reply, result],
    } = requests[1];
    assert.deepEqual([temperature, offered[0].function.parameters], [0, tools[0].inputSchema]);
    assert.equal(asked.content[1].image_url.url, `data:image/png;base64,${btoa("png")}`);
    assert.deepEqual(
      [result.tool_call_id, result.content],
      [reply.tool_calls[0].id, "Added Sol Ring."],
    );
  });

  test(`${version}: the answer is held to its schema`, async (t) => {
    const { chat, requests } = await chatWith(t, words("Sixty."), words('{"count":60}'));
    assert.deepEqual(await chat.ask("How many?", z.object({ count: z.number() })), { count: 60 });
    assert.deepEqual(requests[1].response_format.json_schema.schema.required, ["count"]);
  });

  test(`${version}: a refusal and half a call fail the turn`, async (t) => {
    const half = fragment('{"names":["Sol', "add_cards");
    for (const [reply, problem] of [
      [refusal(429, "slow down"), /slow down/],
      [[half, finish("length")], /cut off/],
      [[half], /middle of a call|broke off|finish reason/],
      [[fragment("", "add_cards")], /middle of a call|broke off|finish reason/],
    ]) {
      const { error, interrupts } = await (await chatWith(t, reply)).chat.sendMessage("go");
      assert.deepEqual(interrupts, []);
      assert.match(error.message, problem);
    }
  });

  test(`${version}: arguments show as they stream, and stopping closes the request`, async (t) => {
    let close;
    const closed = new Promise((resolve) => (close = resolve));
    const { chat } = await chatWith(t, (response) => {
      response
        .on("close", close)
        .write(events([fragment("", "add_cards"), fragment('{"names":["Sol')]));
    });
    const unsubscribe = chat.subscribe(({ parts }) => {
      if (parts.at(-1)?.arguments?.names) void (unsubscribe(), chat.stop());
    });
    const { status, interrupts } = await chat.sendMessage("go");
    await closed;
    assert.deepEqual([status, interrupts], ["cancelled", []]);
  });
}

test("Anthropic gets its signed reasoning back with the result", async (t) => {
  const block = (index, content_block, ...deltas) => [
    { type: "content_block_start", index, content_block },
    ...deltas.map((it) => ({ type: "content_block_delta", index, delta: it })),
    { type: "content_block_stop", index },
  ];
  const message = (stop_reason, ...blocks) => [
    { type: "message_start", message: { usage: { input_tokens: 5 } } },
    ...blocks.flat(),
    { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: 2 } },
    { type: "message_stop" },
  ];
  const thinking = block(
    0,
    { type: "thinking", thinking: "" },
    { type: "thinking_delta", thinking: "hm" },
    { type: "signature_delta", signature: "signed" },
  );
  const call = block(
    1,
    { type: "tool_use", id: "toolu_1", name: "add_cards", input: {} },
    { type: "input_json_delta", partial_json: '{"names": ["Sol Ring"]}' },
  );
  const done = block(0, { type: "text", text: "" }, { type: "text_delta", text: "Done" });
  const { url, requests } = await modelServer(
    t,
    message("tool_use", thinking, call),
    message("end_turn", done),
  );
  const model = aiSdk(createAnthropic({ baseURL: url, apiKey: "none" })("claude-sonnet-4-5"));
  const { interrupts } = await (await createChatClient({ model, tools })).sendMessage("go");
  assert.equal((await interrupts[0].resolveInterrupt(true)).parts.at(-1).text, "Done");
  const [, reply, result] = requests[1].messages;
  assert.deepEqual(reply.content[0], { type: "thinking", thinking: "hm", signature: "signed" });
  assert.equal(result.content[0].tool_use_id, reply.content[1].id);
});
