// Where the package's validator differs from the native one. `run` gives it the native verdicts.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { Validator } from "../../dist/validator.js";

const cases = readFileSync(String(process.env.NATIVE_VERDICTS), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line))
  .map((one) => ({ ...one, refusal: refusalOf(one) }));

/** @param {{ schema: string, value: string, demandsFormats: boolean }} one */
function refusalOf({ schema, value, demandsFormats }) {
  try {
    const faults = JSON.parse(new Validator(schema, demandsFormats).faults(value, 1));
    return faults[0]?.message;
  } catch (thrown) {
    return String(thrown);
  }
}

/** Each cause, by what is in the file's name or in the refusal. */
const CAUSES = Object.entries({
  "$dynamicRef or $recursiveRef": /dynamicRef|recursiveRef/,
  "a $ref to a meta-schema": /does not hold "https?:\/\/json-schema\.org/,
  "a $ref or an $id that the library cannot place": /does not hold|Duplicate schema URI/,
  "a number that a double may not hold": /cannot hold the number|of draft 4/,
  "contentMediaType in drafts 6 and 7": /contentMediaType/,
  "an IRI that is no URI": /format\/iri/,
});

test("it accepts nothing that the native validator refuses", (t) => {
  t.diagnostic(`${cases.length} cases`);
  assert.ok(cases.length > 7000);
  const lenient = cases.filter(({ accepted, refusal }) => !accepted && refusal === undefined);
  assert.deepEqual(lenient, []);
});

test("it refuses more only for these causes", () => {
  /** @type {Record<string, number>} */
  const counts = {};
  for (const { accepted, refusal, file, group } of cases) {
    if (!accepted || refusal === undefined) continue;
    const name = file.replace(/.*tests\//, "");
    const [cause] = CAUSES.find(([, sign]) => sign.test(`${name} ${refusal}`)) ?? [
      `${name}: ${group}`,
    ];
    counts[cause] = (counts[cause] ?? 0) + 1;
  }
  assert.deepEqual(counts, {
    "$dynamicRef or $recursiveRef": 41,
    "a $ref to a meta-schema": 10,
    "a $ref or an $id that the library cannot place": 6,
    "a number that a double may not hold": 11,
    "contentMediaType in drafts 6 and 7": 4,
    "an IRI that is no URI": 24,
  });
});
