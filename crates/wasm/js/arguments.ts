// Putting a call's arguments through its library's schema, so that what is shown is what runs.

import { describe } from "./errors.js";
import { checkNoStrayBesideDefault, isSame, withDefaults, withoutDefaults } from "./json-schema.js";
import { exactJson } from "./json.js";
import { type Schema, isThenable } from "./schema.js";

/**
 * Gives the arguments with their defaults, so that the person sees those too. Both are JSON text.
 * The core refuses a result that lacks anything that was given. An asynchronous schema is left to
 * `confirm`, if the call `isConfirmed`.
 */
export function complete(schema: Schema, json: string, isConfirmed: boolean): string {
  const { validate } = schema;
  if (!validate) return json;
  const pass = (text: string) => {
    const output = validate(JSON.parse(text));
    if (!isThenable(output)) return exactJson(output);
    output.then(undefined, () => {});
    if (isConfirmed) return JSON.stringify(withDefaults(schema.json, JSON.parse(text)));
    throw new TypeError(
      "a tool with no `execute` cannot check asynchronously; give it a synchronous schema, such as Zod's unwrapped",
    );
  };
  const completed = pass(json);
  const [given, full] = [JSON.parse(json), JSON.parse(completed)];
  if (isSame(given, full)) return json;
  checkNoStrayBesideDefault(schema.json, given, full);
  if (!isSame(JSON.parse(pass(completed)), full)) {
    throw new TypeError("the tool's schema changes its own output; move that into `execute`");
  }
  return completed;
}

/**
 * Runs a schema that may be asynchronous, just before the tool. It gives why the call must not run:
 * the schema refuses the arguments that were judged, or would make others of them.
 */
export async function confirm(schema: Schema, json: string): Promise<string | undefined> {
  try {
    const output = schema.validate?.(JSON.parse(json));
    if (!isThenable(output)) return undefined;
    await output;
    // A JSON Schema has only one sample of a default that is computed, such as a fresh id.
    const afresh = await schema.validate?.(withoutDefaults(schema.json, JSON.parse(json)));
    const meant = withDefaults(schema.json, JSON.parse(exactJson(afresh)));
    if (isSame(meant, JSON.parse(json))) return undefined;
    return `its schema makes the arguments ${JSON.stringify(meant)}; propose exactly those`;
  } catch (thrown) {
    return `its schema refuses the arguments: ${describe(thrown)}`;
  }
}
