// Attachments, media in results, structured output and limits.

import assert from "node:assert/strict";
import { test } from "node:test";

import { createChatClient, memoryJournal, outputOf } from "countersign";
import { z } from "zod";

import { SOL_RING, addCards, agent, approval, call, say } from "./harness.js";

const PNG = new File([Uint8Array.of(0x89, 0x50, 0x4e, 0x47)], "card.png", { type: "image/png" });
const PNG_PART = {
  type: "image",
  source: { type: "data", value: "iVBORw==", mimeType: "image/png" },
  metadata: { filename: "card.png" },
};

test("files go to the agent as parts, and an edit of the text keeps them", async () => {
  const connection = agent();
  const chat = await createChatClient({ connection });
  const { messages, parts } = await chat.sendMessage(["What is this?", PNG]);
  assert.deepEqual(
    parts.map(({ type }) => type),
    ["text", "media"],
  );
  await chat.editMessage(messages[0].id, "And this?");
  assert.deepEqual(
    connection.inputs.map((input) => input.messages[0].content),
    ["What is this?", "And this?"].map((text) => [{ type: "text", text }, PNG_PART]),
  );
});

test("a text file is text, however it was saved, and any other a document", async () => {
  const chat = await createChatClient({ connection: agent() });
  const { messages } = await chat.sendMessage([
    new File(["\ufeff4 Æther"], "deck.txt", { type: "text/plain" }),
    new File([Buffer.from("\ufeff4 Æther", "utf16le")], "deck.csv", { type: "text/csv" }),
    new File(["4 Æther"], "deck.ts", { type: "video/mp2t" }),
    new File(["%PDF-1.7"], "deck.pdf", { type: "application/pdf" }),
    new File([new Uint8Array(100_000).fill(0xc6)], "deck.bin"),
  ]);
  const shown = /** @type {import("countersign").ContentPart[]} */ (messages[0].content).map(
    (part) => (part.type === "text" ? part.text : [part.type, atob(part.source.value).length]),
  );
  assert.deepEqual(shown, [...Array(3).fill("4 Æther"), ["document", 8], ["document", 100_000]]);
});

test("a file that cannot be read refuses its message, and not the next", async () => {
  const chat = await createChatClient({ connection: agent() });
  const gone = new File([], "gone.png");
  gone.arrayBuffer = () => Promise.reject(new Error("it was moved"));
  const [refused, sent] = [chat.sendMessage([gone]), chat.sendMessage("Hi")];
  await assert.rejects(refused, { code: "invalid-input", message: /gone.png.*moved/ });
  assert.equal((await sent).messages.length, 1);
  await assert.rejects(chat.sendMessage("Hi", /** @type {any} */ ({ files: [PNG] })), /`files`/);
});

test("a tool's Blob is media, and data that only looks like media is not", async () => {
  const resultOf = async (/** @type {unknown} */ value) => {
    /** @type {unknown} */
    let got;
    /** @type {import("countersign").Model["generate"]} */
    function* generate({ messages }) {
      got = messages.at(-1)?.content;
      yield messages[1] ? { type: "text", text: "Nice" } : { type: "call", tool: "art" };
    }
    const tools = [{ name: "art", description: "A card's art", execute: () => value }];
    await (await createChatClient({ model: { generate }, tools })).sendMessage("Show it");
    return got;
  };
  assert.deepEqual(await resultOf(PNG), [PNG_PART]);
  assert.deepEqual(await resultOf(["Art:", PNG]), [{ type: "text", text: "Art:" }, PNG_PART]);
  assert.equal(await resultOf([PNG_PART]), JSON.stringify([PNG_PART]));
  assert.match(String(await resultOf({ art: PNG })), /cannot carry a File \(at \\?"art/);
});

const CITY = z.object({ name: z.string().transform((name) => name.toUpperCase()) });

test("ask gives the answer as its schema reads it, and the model is told the schema", async () => {
  const connection = agent(say('{"name": "Lisbon"}', "a"), say("null", "b"));
  const chat = await createChatClient({ connection });
  assert.deepEqual(await chat.ask("Where?", CITY), { name: "LISBON" });
  const told = Object(connection.inputs[0].forwardedProps)["countersign.outputSchema"];
  assert.deepEqual(told.required, ["name"]);
  assert.equal(await chat.ask("Where else?", { type: "null" }), null);
  assert.ok(!("output" in (await chat.sendMessage("Thanks"))));
});

test("an answer that does not fit, or a schema that is none, is refused", async () => {
  const connection = agent(say('{"name": 1}', "a"), say('{"name": ""}', "b"));
  const chat = await createChatClient({ connection });
  await assert.rejects(chat.ask("Where?", CITY), { code: "invalid-output" });
  assert.deepEqual(chat.getSnapshot().messages, []);
  const refined = CITY.refine(({ name }) => name, "needs a name");
  await assert.rejects(chat.ask("Where?", refined), { code: "invalid-output", message: /a name/ });
  for (const schema of [{ name: "string" }, { type: "word" }]) {
    await assert.rejects(chat.ask("Where?", schema), { code: "invalid-schema" });
  }
});

test("a turn that stops at a question has its output after the decision, and after a reload", async () => {
  const connection = agent(call("c1", SOL_RING), say('{"name": "Porto"}'));
  const options = { connection, tools: [addCards()], journal: memoryJournal() };
  const chat = await createChatClient(options);
  await assert.rejects(chat.ask("Where?", CITY), { code: "no-output", message: /decide it/ });
  const decided = await approval(chat).resolveInterrupt(true);
  assert.deepEqual(await outputOf(decided, CITY), { name: "PORTO" });
  assert.deepEqual((await createChatClient(options)).getSnapshot().output, { name: "Porto" });
});

test("a limit fails the turn that passes it, and can be raised", async () => {
  const calls = () => [...call("a", { n: 1 }), ...call("b", { n: 2 })];
  const options = { connection: agent(calls(), calls()), tools: [addCards()] };
  const chat = await createChatClient({ ...options, limits: { openCalls: 1 } });
  assert.equal((await chat.sendMessage("go")).error?.code, "limit");
  chat.updateOptions({ limits: { openCalls: 2 } });
  assert.equal((await chat.sendMessage("again")).interrupts.length, 2);
  for (const limits of [{ calls: 1 }, { state: -1 }, { state: "1" }]) {
    const given = /** @type {any} */ ({ ...options, limits });
    await assert.rejects(createChatClient(given), { code: "invalid-input" });
  }
});

test("the limit on a frame holds for a response's bytes too", async () => {
  const body = `data: ${"x".repeat(5000)}`;
  const connect = () => new Response(body, { headers: { "content-type": "text/event-stream" } });
  const chat = await createChatClient({ connection: { connect }, limits: { frame: 1000 } });
  assert.match(String((await chat.sendMessage("go")).error?.message), /1000/);
});
