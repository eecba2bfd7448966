import assert from "node:assert/strict";
import { test } from "node:test";

import { createChatClient } from "countersign";
import { openAi } from "countersign/openai";

import { SOL_RING, addCards, approval, gate, until } from "./harness.js";
import { delta, events, finish, fragment, modelServer, refusal, words } from "./model-server.js";

/** @import { TestContext } from "node:test" */
/** @import { ModelRequest } from "countersign" */
/** @import { OpenAiOptions } from "countersign/openai" */
/** @import { Reply } from "./model-server.js" */

const KEY = "sk-0123456789abcdefghij";
const ARGS = JSON.stringify(SOL_RING);
const CALL = [fragment(ARGS, "add_cards"), finish("tool_calls")];
const TOOLS = [{ name: "add_cards", description: "Add cards" }];

/** @type {(t: TestContext, ...replies: Reply[]) => Promise<{ chat: import("countersign").ChatClient, requests: any[], ran: unknown[] }>} */
async function chatWith(t, ...replies) {
  const { url, requests } = await modelServer(t, ...replies);
  const model = openAi(url, { model: "m", apiKey: KEY });
  const tool = addCards();
  return { chat: await createChatClient({ model, tools: [tool] }), requests, ran: tool.ran };
}

/**
 * One reply, with neighbouring pieces of a kind joined.
 * @param {TestContext} t
 * @param {Reply[]} replies
 * @param {Partial<ModelRequest>} [changes]
 * @param {Partial<OpenAiOptions>} [options]
 */
async function replyTo(t, replies, changes, options) {
  const { url, requests } = await modelServer(t, ...replies);
  const request = { messages: [user("hi")], tools: TOOLS, attempt: 0, ...changes };
  /** @type {string[]} */
  const said = [];
  for await (const piece of openAi(url, { model: "m", ...options }).generate(request, t.signal)) {
    if (piece.type === "call") said.push(`${piece.tool} `);
    if (!("text" in piece) || !piece.text) continue;
    const goesOn = piece.type === "arguments" || said.at(-1)?.startsWith(`${piece.type}: `);
    said.push(`${goesOn ? said.pop() : `${piece.type}: `}${piece.text}`);
  }
  return { said, requests };
}

/** @type {(content: any) => import("countersign").Message} */
const user = (content) => ({ id: "u", role: "user", content });
/** @type {(type: string, mimeType: string, value?: string) => any} */
const attachment = (type, mimeType, value = "AAAA") => ({
  type,
  source: { type: "data", mimeType, value },
});

test("arguments show as they stream, and reasoning and signatures go back with the result", async (t) => {
  const rest = gate();
  const extra_content = { google: { thought_signature: "signed" } };
  const { chat, requests, ran } = await chatWith(t, async (response) => {
    response.write(
      events([delta({ reasoning_content: "hm" }), fragment('{"names":["Sol', "add_cards")]),
    );
    await rest.opened;
    response.end(events([fragment(' Ring"]}', "", { extra_content }), finish("stop"), "[DONE]"]));
  });
  const sent = chat.sendMessage("add it");
  await until(chat, ({ messages }) => JSON.stringify(messages).includes("Sol"));
  rest.open();
  await sent;
  const { usage } = await approval(chat).resolveInterrupt(true);
  assert.deepEqual(ran, [SOL_RING]);
  assert.deepEqual(usage, [{ model: "m", inputTokens: 14, outputTokens: 6, totalTokens: 20 }]);
  const { path, headers, messages } = requests[1];
  assert.deepEqual([path, headers.authorization], ["/v1/chat/completions", `Bearer ${KEY}`]);
  const call = {
    id: "call00001",
    type: "function",
    function: { name: "add_cards", arguments: ARGS },
  };
  assert.deepEqual(messages.slice(1), [
    {
      role: "assistant",
      content: "",
      reasoning_content: "hm",
      tool_calls: [{ ...call, extra_content }],
    },
    { role: "tool", content: '{"calls":1}', tool_call_id: "call00001" },
  ]);
});

test("calls are told apart whatever their indexes and ids say", async (t) => {
  const [one, two] = ['add_cards {"n":1}', 'add_cards {"n":2}'];
  /** @type {(n: number, hints: object) => object} */
  const whole = (n, hints) => fragment(`{"n":${n}}`, "add_cards", hints);
  /** @type {[object[], string[]][]} */
  const cases = [
    [
      [whole(1, { index: 0, id: "a" }), whole(2, { index: 0, id: "b" })],
      [one, two],
    ],
    [
      [whole(1, {}), whole(2, {})],
      [one, two],
    ],
    [
      [whole(1, { id: "a" }), whole(2, { id: "a" })],
      [one, two],
    ],
    [[whole(1, { id: "a" }), whole(1, { id: "a" })], [one]],
    [[fragment({ n: 1 }, "add_cards")], [one]],
    [[fragment("", "add_"), fragment('{"n":1}', "cards")], [one]],
    [[fragment('{"n"', "add_cards"), fragment(":1}", "", { index: 0, id: "z" })], [one]],
    [
      [
        fragment('{"n"', "add_cards", { index: 0 }),
        fragment('{"n"', "add_cards", { index: 1 }),
        delta({ content: "ok" }),
        fragment(":2}", "", { index: 1 }),
        fragment(":1}", "", { index: 0 }),
      ],
      [one, two, "text: ok"],
    ],
  ];
  for (const [frames, calls] of cases) {
    assert.deepEqual((await replyTo(t, [[...frames, finish("stop")]])).said, calls);
  }
});

test("a reply that is cut off or fails hands over no call", async (t) => {
  const named = fragment("", "add_cards");
  /** @type {[Reply, RegExp][]} */
  const cases = [
    [[named, finish("length")], /cut off at its limit/],
    [[CALL[0], finish("length"), finish("stop")], /cut off at its limit/],
    [[CALL[0], finish("content_filter")], /content filter/],
    [[CALL[0]], /broke off/],
    [[named, "[DONE]"], /middle of a call/],
    [[CALL[0], { error: { message: `context full for ${KEY}` } }], /failed: context full/],
    [refusal(401, `wrong key ${KEY}`), /status 401.*wrong key/],
    [(response) => response.end("<!doctype html>"), /did not send a chat completion/],
  ];
  for (const [reply, problem] of cases) {
    const { status, error, interrupts } = await (await chatWith(t, reply)).chat.sendMessage("go");
    assert.deepEqual([status, interrupts], ["failed", []]);
    assert.match(String(error?.message), problem);
    assert.ok(!error?.message.includes(KEY));
  }
});

test("stopping closes the request, and a retry starts the reply afresh", async (t) => {
  const closed = gate();
  const { chat, requests } = await chatWith(
    t,
    (response) => {
      response.on("close", closed.open);
      response.write(
        events([delta({ content: "I will add it." }), fragment('{"names":["Sol', "add_cards")]),
      );
    },
    CALL,
  );
  void chat.sendMessage("add it");
  await until(chat, ({ messages }) => JSON.stringify(messages).includes("Sol"));
  await chat.stop();
  await closed.opened;
  assert.deepEqual(chat.getSnapshot().interrupts, []);
  await chat.retry();
  assert.deepEqual(requests[1].messages, [{ role: "user", content: "add it" }]);
  assert.deepEqual(approval(chat).arguments, SOL_RING);
});

test("a think block is reasoning, wherever its tags are split", async (t) => {
  const text = " <think>a < b</think>\n\nHi <think>";
  for (const size of [1, 2, 5, 100]) {
    const parts = text.match(new RegExp(`.{1,${size}}`, "gs")) ?? [];
    const { said } = await replyTo(t, [
      [...parts.map((content) => delta({ content })), finish("stop")],
    ]);
    assert.deepEqual(said, ["reasoning: a < b", "text: Hi <think>"]);
  }
});

test("a server that cannot stream is understood, and words that are cut off get a notice", async (t) => {
  const whole = { choices: [{ message: { content: "é" }, finish_reason: "length" }] };
  const { said } = await replyTo(t, [(response) => response.end(JSON.stringify(whole, null, 2))]);
  assert.equal(said[0], "text: é");
  assert.match(said[1], /^notice: The reply was cut off/);
});

test("a refused field is left out from then on", async (t) => {
  const { chat, requests } = await chatWith(t, refusal(400, "Unknown field: stream_options"));
  await chat.sendMessage("one");
  await chat.sendMessage("two");
  assert.deepEqual(
    requests.map((it) => "stream_options" in it),
    [true, false, false],
  );
});

test("with a schema the model may first call a tool, and only its answer is held to it", async (t) => {
  const n = { type: "string", pattern: "[0-9]" };
  const outputSchema = { type: "object", properties: { n: { $ref: "#/$defs/n" } }, $defs: { n } };
  assert.deepEqual((await replyTo(t, [CALL], { outputSchema })).said, [`add_cards ${ARGS}`]);
  const { said, requests } = await replyTo(t, [words("One."), words('{"n":"1"}')], {
    outputSchema,
  });
  assert.deepEqual(said, ['text: {"n":"1"}']);
  assert.equal(requests[0].response_format, undefined);
  assert.deepEqual(requests[1].response_format.json_schema.schema, {
    type: "object",
    properties: { n: { type: "string", description: "(pattern: [0-9])" } },
  });
});

test("images and text files cross, and what cannot is named", async (t) => {
  const parts = [attachment("image", "image/png"), attachment("document", "text/csv", btoa("a,b"))];
  const messages = [user([...parts, attachment("video", "video/mp4")])];
  const { said, requests } = await replyTo(t, [], { messages });
  const [text, image] = requests[0].messages[0].content;
  assert.match(text.text, /text\/csv\]\na,b\n+\[An attachment was left out/);
  assert.equal(image.image_url.url, "data:image/png;base64,AAAA");
  assert.match(said[0], /^notice: .*video\/mp4/);
  const zip = [user([attachment("document", "application/zip")])];
  await assert.rejects(replyTo(t, [], { messages: zip }), /cannot read the attachment/);
});

test("an image that the server refuses fails its own turn and no later one", async (t) => {
  const refused = refusal(500, "image input is not supported");
  const image = user([attachment("image", "image/png")]);
  await assert.rejects(replyTo(t, [refused], { messages: [image] }), /image input/);
  const { said, requests } = await replyTo(t, [refused], { messages: [image, user("hi")] });
  assert.deepEqual(said, ["text: Done"]);
  assert.match(requests[1].messages[0].content, /left out.*\n\nhi$/);
});

test("old turns are left out to fit the context, and the last message never is", async (t) => {
  const long = "word ".repeat(200);
  const reply = /** @type {const} */ ({ id: "a", role: "assistant", content: "ok" });
  const messages = [user(long), reply, user(long), reply, user("last")];
  const { said, requests } = await replyTo(t, [], { messages }, { contextSize: 600 });
  assert.match(said[0], /no longer sees the first turn/);
  assert.deepEqual(
    requests[0].messages.map((/** @type {any} */ it) => it.content),
    [long, "ok", "last"],
  );
  await assert.rejects(
    replyTo(t, [], { messages: [user(long)] }, { contextSize: 200 }),
    /does not fit/,
  );
});
