// The gate with JavaScript's validator. suite/ compares that with the native one, case by case.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Validator } from "../dist/validator.js";
import { approval, proposed } from "./harness.js";

const DRAFT_4 = "http://json-schema.org/draft-04/schema#";
const DRAFT_7 = "http://json-schema.org/draft-07/schema#";

/**
 * What the model is told of `{ n: value }`, or nothing if the tool ran.
 * @param {unknown} schema
 * @param {string} value
 */
async function refusal(schema, value, root = {}) {
  const inputSchema = /** @type {any} */ ({ type: "object", properties: { n: schema }, ...root });
  const args = `{"n":${value}}`;
  const { ran, inputs } = await proposed({ inputSchema, needsApproval: false }, { args });
  return ran.length > 0 ? undefined : String(inputs[1].messages.at(-1)?.content);
}

test("a refusal names the place, the value and the rule", async () => {
  const $defs = { "a/b é": { maximum: 3 } };
  for (const [schema, value, words] of /** @type {[unknown, string, string][]} */ ([
    [{ type: "integer" }, '"five"', 'at /n, "five" is not of type "integer"'],
    [{ items: { enum: ["a"] } }, '["a","b"]', 'at /n/1, "b" is not one of ["a"]'],
    [{ pattern: "^\\_$" }, '"$&"', 'at /n, "$&" does not match'],
    [{ required: ["toString"] }, "{}", 'at /n, "toString" is a required property'],
    [
      { additionalProperties: false },
      '{"a/b":1}',
      '/n, additional properties are not allowed ("a/b"',
    ],
    [{ $ref: "#/$defs/a~1b%20é" }, "4", "at /n, 4 is greater than the maximum of 3"],
    [{ anyOf: [{ type: "string" }, false] }, "4", "at /n, 4 is not valid under any of"],
    [{ allOf: [false] }, "4", "at /n, 4 is not allowed"],
  ])) {
    const told = await refusal(schema, value, { $defs });
    assert.ok(told?.includes(words), told);
  }
});

test("a null for an optional argument is left out, also inside a union", async () => {
  const card = { type: "object", properties: { note: { type: "string" } } };
  const properties = { n: { type: "number" }, card: { anyOf: [{ type: "string" }, card] } };
  const args = { n: null, card: { note: null } };
  const { chat } = await proposed({ inputSchema: { type: "object", properties } }, { args });
  assert.deepEqual(approval(chat).arguments, { card: {} });
});

test("a number is not judged by a double that is only near it", async () => {
  assert.match(String(await refusal({ maximum: 2 ** 53 }, "9007199254740993")), /cannot hold/);
  assert.match(String(await refusal({ type: "integer" }, "1.0", { $schema: DRAFT_4 })), /as 1,/);
  assert.equal(await refusal({ multipleOf: 0.01 }, "19.99"), undefined);
  assert.equal(await refusal({ type: "string" }, '"\\" 9007199254740993"'), undefined);

  const validator = new Validator('{"minimum":9007199254740993}', false);
  assert.throws(() => validator.faults("9007199254740992.0", 1), /cannot hold/);
  assert.notEqual(validator.faults("1", 1), "[]");
});

test("a format is a demand up to draft 7, and a hint after it", async () => {
  assert.equal(await refusal({ format: "email" }, '"me"'), undefined);
  assert.match(String(await refusal({ format: "email" }, '"me"', { $schema: DRAFT_7 })), /email/);
  assert.notEqual(new Validator('{"format":"email"}', true).faults('"me"', 1), "[]");
});

test("a schema that is wrong, or that cannot be judged, is refused with its tool", async (t) => {
  const fetched = t.mock.method(globalThis, "fetch", () => Promise.reject(new Error("fetched")));
  const closed = { unevaluatedProperties: false };
  for (const [schema, words] of /** @type {[unknown, RegExp][]} */ ([
    [{ type: "text" }, /`type` cannot be "text"/],
    [{ items: { minimum: "3" } }, /`minimum` cannot be "3"/],
    [{ required: "name" }, /`required` cannot be/],
    [{ $ref: "#/properties/n/x-part", "x-part": { maxLength: -1 } }, /`maxLength` cannot be/],
    [{ pattern: "(" }, /no regular expression/],
    [{ $ref: "https://example.invalid/card.json" }, /nothing is fetched/],
    [{ $dynamicRef: "#card" }, /\$dynamicRef, which .* cannot judge/],
    [{ $ref: "#", allOf: [closed] }, /cannot judge/],
  ])) {
    await assert.rejects(refusal(schema, "1"), words);
  }
  assert.equal(fetched.mock.callCount(), 0);
});

test("nothing runs when the validator throws or gives nonsense", async (t) => {
  assert.equal(await refusal({}, "1"), undefined);
  assert.ok(await refusal({ $ref: "#/properties/n" }, "1"));
  for (const verdict of [undefined, true, [], "", "null", "{}", "[1]"]) {
    t.mock.method(Validator.prototype, "faults", () => verdict);
    assert.match(String(await refusal({}, "1")), /the validator gave no verdict/);
  }
  t.mock.method(Validator.prototype, "faults", () => assert.fail("out of order"));
  assert.match(String(await refusal({}, "1")), /out of order/);
});
