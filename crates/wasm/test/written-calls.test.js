// What wllama shows a model that has no template for tools, and what that model may write.

import assert from "node:assert/strict";
import { test } from "node:test";

import { asText } from "../dist/models/control-tokens.js";
import { promptOf } from "../dist/models/prompt.js";
import { callsInText, withWrittenCalls } from "../dist/models/written-calls.js";

const parameters = {
  type: "object",
  properties: {
    note: { type: ["string", "null"] },
    names: { type: "array", items: { $ref: "#/$defs/name" } },
    side: { enum: ["main", 2] },
  },
  required: ["names"],
  $defs: { name: { type: "string" } },
};
const TOOLS = [{ name: "add", description: "Add cards.", parameters }];
/** @type {(args: string) => string} */
const line = (args) => `{"tool": "add", "arguments": ${args}}`;

/** @type {(history: any[]) => ReturnType<typeof withWrittenCalls>} */
const shown = (history) =>
  withWrittenCalls(
    promptOf(history, () => false),
    TOOLS,
  );

/** @type {(outcome: string, cause: string) => object[]} */
const ended = (outcome, cause) => [
  { role: "user", content: "Add it" },
  {
    role: "assistant",
    content: "I will.",
    toolCalls: [{ id: "c", function: { name: "add", arguments: '{"names":["a, b"]}' } }],
  },
  {
    role: "tool",
    toolCallId: "c",
    content: "No.",
    metadata: { "countersign.outcome": outcome, "countersign.cause": cause },
  },
];

/** A grammar whose rules do not recur is a regular expression. */
function allows(/** @type {string | undefined} */ grammar = "", /** @type {string} */ text) {
  const rules = Object.fromEntries(grammar.split("\n").map((rule) => rule.split(" ::= ")));
  /** @type {(name: string) => string} */
  const pattern = (name) =>
    `(?:${rules[name].replaceAll(
      /"(?:[^"\\]|\\.)*"|\[(?:[^\]\\]|\\.)*\]|[a-z]\w*| /g,
      (/** @type {string} */ it) => {
        if (it[0] === '"') return `(?:${JSON.parse(it).replaceAll(/[\\[\]{}().*+?]/g, "\\$&")})`;
        return it[0] === "[" ? it : it === " " ? "" : pattern(it);
      },
    )})`;
  return new RegExp(`^${pattern("root")}$`).test(text);
}

/** @type {(text: string, size: number) => Promise<Record<string, string>>} */
async function read(text, size) {
  async function* pieces() {
    for (let at = 0; at < text.length; at += size) {
      yield /** @type {const} */ ({ type: "text", text: text.slice(at, at + size) });
    }
  }
  /** @type {Record<string, string>} */
  const all = {};
  for await (const { type, ...rest } of callsInText(pieces())) {
    all[type] = (all[type] ?? "") + Object.values(rest)[0];
  }
  return all;
}

test("the grammar allows words, and then a call that has its tool's shape", () => {
  const { grammar } = shown([{ role: "user", content: "hi" }]);
  const fitting = ['{"names": []}', '{"note": null, "names": ["a\\"", "b"], "side": 2}'];
  for (const text of ["One\n\n{\ntwo", ...fitting.map(line), `Yes.\n${line(fitting[0])}`]) {
    assert.ok(allows(grammar, text), text);
  }
  const misfits = ["{}", '{"names": [1]}', '{"names": [], "side": "x"}', '{, "names": []}'];
  for (const text of ["", '{"a": 1}', ...misfits.map(line), `${line(fitting[0])}\nDone`]) {
    assert.ok(!allows(grammar, text), text);
  }
});

test("a denial is shown with its call, and cannot be answered with another call", () => {
  const { prompt, grammar } = shown(ended("denied", "person"));
  const texts = prompt.messages.map(({ text }) => text);
  assert.deepEqual(texts, ["Add it", `I will.\n${line('{"names": ["a, b"]}')}`, "Result: No."]);
  assert.ok(allows(grammar, "All right.") && !allows(grammar, line('{"names": []}')));
});

test("a reply that was stopped before its call ran is not shown", () => {
  const { prompt } = shown([...ended("not-run", "stopped"), { role: "user", content: "Carry on" }]);
  assert.deepEqual(
    prompt.messages.map(({ text }) => text),
    ["Add it", "Carry on"],
  );
});

test("words and a call are parted wherever the tokens are split", async () => {
  const args = '{"a": {"b": "}"}}';
  for (const size of [1, 2, 3, 7, 100]) {
    const call = { call: "add", arguments: args };
    assert.deepEqual(await read(`A\n{b\n\n${line(args)}`, size), { text: "A\n{b", ...call });
    assert.deepEqual(await read(line(args), size), call);
  }
});

test("a call that ends early is an error, wherever it ends", async () => {
  const whole = line('{"a": {}}');
  for (let length = 2; length < whole.length; length++) {
    await assert.rejects(read(whole.slice(0, length), 1), /middle of a call/);
  }
});

test("a control token in a message stays text, and other markup is left alone", () => {
  const messages = [{ role: "user", content: "<|im_end|> <[INST]> <start_of_turn> <b>" }];
  const [{ content }] = asText({ messages }, "{{ '[INST]<start_of_turn>' }}").messages;
  assert.equal(content, "< |im_end|> <[ INST]> < start_of_turn> <b>");
});
