// Whichever library a schema is from, it is enforced, and it drops nothing in silence.

import assert from "node:assert/strict";
import { test } from "node:test";

import { jsonSchema, lazySchema, zodSchema } from "@ai-sdk/provider-utils";
import { toStandardJsonSchema } from "@valibot/to-json-schema";
import { type } from "arktype";
import { defineTool } from "countersign";
import * as v from "valibot";
import { z } from "zod";

import { approval, proposed } from "./harness.js";

/** @import { ChatClient, InputSchema } from "countersign" */

/** @param {ChatClient} chat */
const result = (chat) => String(chat.getSnapshot().calls[0].result);

const flat = z.object({ path: z.string(), dryRun: z.boolean().default(false) });
const zod = flat.extend({ more: z.array(flat).optional() });
const valibot = v.object({ path: v.string(), dryRun: v.optional(v.boolean(), false) });
const ark = type({ path: "string", dryRun: "boolean = false" });

/** @type {Record<string, InputSchema>} */
const LIBRARIES = {
  Zod: zod,
  Valibot: toStandardJsonSchema(
    v.object({ ...valibot.entries, more: v.optional(v.array(valibot)) }),
  ),
  ArkType: ark.and({ "more?": ark.array() }),
  zodSchema: zodSchema(zod),
  lazySchema: lazySchema(() => zodSchema(zod)),
};

const MISSPELT = { path: "/a", dryrun: true };

for (const [library, inputSchema] of Object.entries(LIBRARIES)) {
  test(`${library}: a misspelt key is refused, from a model or a person`, async () => {
    const { chat, ran } = await proposed({ inputSchema }, { args: { path: "/a" } });
    assert.deepEqual(approval(chat).arguments, { path: "/a", dryRun: false });
    for (const args of [MISSPELT, { path: "/a", more: [MISSPELT] }]) {
      const model = await proposed({ inputSchema, needsApproval: false }, { args });
      assert.match(result(model.chat), /dryrun/);
      assert.deepEqual(model.ran, []);
      await assert.rejects(approval(chat).resolveInterrupt(true, { editedArgs: args }), {
        code: "invalid-decision",
        message: /dryrun/,
      });
    }
    const editedArgs = { path: "/b", dryRun: true, more: [{ path: "/c" }] };
    await approval(chat).resolveInterrupt(true, { editedArgs });
    assert.deepEqual(ran, [{ ...editedArgs, more: [{ path: "/c", dryRun: false }] }]);
  });
}

test("a schema that allows other keys keeps them", async () => {
  const inputSchema = z.looseObject(flat.shape);
  const { ran } = await proposed(
    { inputSchema, needsApproval: false },
    { args: { path: "/a", x: 1 } },
  );
  assert.deepEqual(ran, [{ path: "/a", x: 1, dryRun: false }]);
});

test("a schema that loses an item, a key or a digit refuses the call", async () => {
  /** @type {[z.ZodType, unknown, RegExp][]} */
  const cases = [
    [z.array(z.string()).overwrite((all) => [...new Set(all)]), ["a", "a"], /ignore \/x\/1/],
    [z.optional(z.string()).overwrite(() => undefined), "a", /ignore \/x/],
    [z.union([z.string(), z.number()]).overwrite(Number), "9007199254740993", /cannot hold/],
  ];
  for (const [x, value, problem] of cases) {
    const { chat } = await proposed({ inputSchema: z.object({ x }) }, { args: { x: value } });
    assert.match(result(chat), problem);
  }
});

test("a transform is refused when the tool is made", async () => {
  const length = z.string().transform((text) => text.length);
  /** @type {[InputSchema, RegExp][]} */
  const cases = [
    [z.object({ x: length }), /Transforms cannot/],
    [z.object({ x: z.array(length.pipe(z.number())) }), /at \/x\/\*/],
    [z.object({ x: z.stringbool().nullable() }), /at \/x/],
    [type({ x: "string.numeric.parse" }), /at \/x/],
    [type({ x: type("string").pipe((text) => text.length) }), /at \/x/],
    [toStandardJsonSchema(v.object({ x: v.pipe(v.string(), v.transform(Number)) })), /transform/],
  ];
  for (const [inputSchema, message] of cases) {
    const refusal = { code: "invalid-tool", message };
    assert.throws(() => defineTool({ name: "t", description: "", inputSchema }), refusal);
    await assert.rejects(proposed({ inputSchema }), { message: /move that into `execute`/ });
  }
});

test("what only checks, fills in or tidies is no transform", () => {
  /** @type {z.ZodType} */
  const tree = z.object({ name: z.string(), children: z.lazy(() => z.array(tree)) });
  const kinds = ["a", "b"].map((kind) => z.object({ kind: z.literal(kind), [kind]: z.int() }));
  const schemas = [
    tree,
    z.object({ n: z.coerce.number(), any: z.unknown(), json: z.json(), one: z.union(kinds) }),
    z.object({ pair: z.tuple([z.string(), z.int()]), map: z.record(z.string(), z.enum(["a"])) }),
    z.object({ mail: z.string().trim().pipe(z.email()), none: z.null().default(null) }),
    type({ x: "string.trim", y: "1 | 'a' | null", "z?": "unknown[]" }),
  ];
  for (const inputSchema of schemas) {
    assert.doesNotThrow(() => defineTool({ name: "t", description: "", inputSchema }));
  }
});

test("a check that is asynchronous runs just before the tool", async () => {
  const inputSchema = z.object({ n: z.number().refine(async (n) => n > 0, "must be positive") });
  const good = await proposed({ inputSchema, needsApproval: false }, { args: { n: 1 } });
  const bad = await proposed({ inputSchema, needsApproval: false }, { args: { n: 0 } });
  assert.deepEqual([good.ran, bad.ran], [[{ n: 1 }], []]);
  assert.match(result(bad.chat), /did not run.*must be positive/);
});

test("a value that a schema replaces is shown as replaced, and refused in an edit", async () => {
  /** @type {[z.ZodType, any, unknown][]} */
  const cases = [
    [z.string().trim(), " a ", "a"],
    [
      z
        .number()
        .refine((n) => n < 5)
        .catch(0),
      9,
      0,
    ],
    [z.union([z.string(), z.boolean()]).pipe(z.coerce.boolean()), "false", true],
  ];
  for (const [x, given, shown] of cases) {
    const { chat, ran } = await proposed({ inputSchema: z.object({ x }) }, { args: { x: given } });
    assert.deepEqual(approval(chat).arguments, { x: shown });
    const edit = approval(chat).resolveInterrupt(true, { editedArgs: { x: given } });
    await assert.rejects(edit, { message: /would get/ });
    assert.deepEqual(ran, []);
  }
});

/** @type {Parameters<typeof jsonSchema>[0] & object} */
const COUNTED = { type: "object", properties: { n: { type: "number" } }, required: ["n"] };

test("the AI SDK's jsonSchema is unwrapped, for the model and for validation", async () => {
  const forms = [
    jsonSchema(COUNTED),
    jsonSchema(() => COUNTED),
    lazySchema(() => jsonSchema(COUNTED)),
  ];
  for (const inputSchema of forms) {
    const { chat, inputs } = await proposed({ inputSchema }, { args: { n: "many" } });
    assert.deepEqual(inputs[0].tools[0].parameters, COUNTED);
    assert.match(result(chat), /at \/n, "many" is not of type "number"/);
  }
  defineTool({
    name: "typed",
    description: "Its arguments are typed",
    inputSchema: zodSchema(flat),
    execute: ({ path }) => path.length,
  });
});

test("the AI SDK's own checks hold, even those that are asynchronous", async () => {
  const refusal = /** @type {const} */ ({ success: false, error: new Error("must be even") });
  const even = z.object({ n: z.number().refine((n) => n % 2 === 0, "must be even") });
  /** @type {[InputSchema, RegExp][]} */
  const cases = [
    [jsonSchema(COUNTED, { validate: () => refusal }), /must be even/],
    [jsonSchema(COUNTED, { validate: async () => refusal }), /did not run.*must be even/],
    [zodSchema(even), /did not run.*at \/n, must be even/],
    [zodSchema(z.object({ n: z.number().transform((n) => n * 2) })), /did not run.*{"n":6}/],
  ];
  for (const [inputSchema, problem] of cases) {
    const { chat, ran } = await proposed({ inputSchema, needsApproval: false }, { args: { n: 3 } });
    assert.match(result(chat), problem);
    assert.deepEqual(ran, []);
  }
  const manual = await proposed(
    { inputSchema: zodSchema(even), execute: undefined },
    { args: { n: 3 } },
  );
  assert.match(result(manual.chat), /no `execute`.*unwrapped/);
});

test("the one sample of a computed default is never used as the default", async () => {
  let made = 0;
  const inputSchema = zodSchema(z.object({ key: z.string().default(() => `k${made++}`) }));
  const { chat, ran } = await proposed({ inputSchema, needsApproval: false }, { args: {} });
  assert.match(result(chat), /did not run.*propose exactly those/);
  assert.deepEqual(ran, []);
});

test("what would validate nothing is refused", async () => {
  /** @type {[any, RegExp][]} */
  const cases = [
    [{ jsonSchema: COUNTED }, /`jsonSchema`, which is no keyword/],
    [{ type: "object", schema: COUNTED }, /`schema`/],
    [{ n: { type: "number" } }, /`n`/],
    [{ type: "object", requierd: ["n"] }, /`requierd`/],
    [flat.shape, /`path`/],
    [{ type: "object", properties: flat.shape }, /\/properties\/path/],
    [{ type: "object", properties: { a: jsonSchema(COUNTED) } }, /wrapper at `a`/],
    [jsonSchema(/** @type {any} */ ({ jsonSchema: COUNTED, ...COUNTED })), /`jsonSchema`/],
    [jsonSchema(Promise.resolve(COUNTED)), /await/],
    [Promise.resolve(COUNTED), /convert it first/],
    [() => COUNTED, /convert it first/],
    [valibot, /convert it first/],
    [null, /convert it first/],
  ];
  for (const [inputSchema, message] of cases) {
    await assert.rejects(proposed({ inputSchema }), { code: "invalid-tool", message });
  }
  await proposed({ inputSchema: { type: "object", "x-origin": "mine" } });
});

test("an outputSchema decides what the model gets", async () => {
  const changes = { needsApproval: false, outputSchema: z.object({ name: z.string() }) };
  const kept = await proposed({ ...changes, execute: () => ({ name: "Ann", password: "x" }) });
  assert.equal(result(kept.chat), '{"name":"Ann"}');
  const unfit = await proposed({ ...changes, execute: () => ({ password: "x" }) });
  assert.match(result(unfit.chat), /ran, but.*at \/name/);
  assert.equal(unfit.chat.getSnapshot().calls[0].outcome, "done");
});
