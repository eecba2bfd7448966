// Tools for a model whose template has none: it writes a call as the last line of its reply, and a
// grammar holds that line to the tool's schema.

import { type Piece, wasCutShort } from "../model.js";
import type { ToolDefinition } from "../protocol.js";
import { Grammar, literal } from "./grammar.js";
import { type Prompt, type PromptMessage, type ToolMessage, parse, words } from "./prompt.js";
import { simplified } from "./schema.js";
import { HALF_A_CALL } from "./sequence.js";

const opening = (tool: string) => `{"tool": ${JSON.stringify(tool)}, "arguments": `;
const OPENING = /^\{"tool": ("(?:[^"\\]|\\.)*"), "arguments": /;
/** The grammar lets only a call begin a line with this. */
const SIGN = '\n{"';

export function withWrittenCalls(
  { system, messages }: Prompt,
  tools: readonly ToolDefinition[],
): { prompt: Prompt; grammar?: string } {
  // A small model copies what it reads, and half a call is a bad example.
  const results = messages.filter((it) => it.role === "tool");
  const unmade = new Set(results.filter((it) => wasCutShort(it.source)).map((it) => it.call));
  const written = messages.flatMap((message): PromptMessage[] => {
    if (message.role === "user") return [message];
    if (message.role === "tool") {
      return unmade.has(message.call) ? [] : [{ role: "user", text: resultOf(message), media: [] }];
    }
    const calls = message.calls.filter((it) => !unmade.has(it));
    if (calls.length === 0 && message.calls.length > 0) return [];
    const lines = calls.map((it) => `${opening(it.tool)}${spaced(it.arguments)}}`);
    return [words([message.text, ...lines].filter(Boolean).join("\n"))];
  });
  if (tools.length === 0) return { prompt: { system, messages: written } };

  const offers = tools.map(
    ({ name, description, parameters }) =>
      `- ${name}: ${description} Arguments: ${JSON.stringify(simplified(parameters))}`,
  );
  const how = `To use a tool, end your reply with a line like ${opening("NAME")}{...}}. The tools:`;
  const instructions = [system, [how, ...offers].join("\n")].filter(Boolean).join("\n\n");
  const last = messages.at(-1);
  const wasDeclined = last?.role === "tool" && isDenied(last) && reasonOf(last) === undefined;
  const prompt = { system: instructions, messages: written };
  return { prompt, grammar: grammarOf(wasDeclined ? [] : tools) };
}

/** A person's reason for a denial is what they now want. */
function resultOf(result: ToolMessage): string {
  const reason = reasonOf(result);
  return reason === undefined ? `Result: ${result.text}` : `No, that did not run. ${reason}`;
}

function isDenied({ source }: ToolMessage): boolean {
  return source.metadata?.["countersign.outcome"] === "denied";
}

function reasonOf({ source: { metadata = {} } }: ToolMessage): unknown {
  return metadata["countersign.cause"] === "person" ? metadata["countersign.reason"] : undefined;
}

/** JSON as the grammar has it, so that the model reads what it is to write. */
function spaced(json: string): string {
  return json.replaceAll(
    /("(?:[^"\\]|\\.)*")|([,:])|\s/g,
    (_, text, sign) => text ?? (sign ? `${sign} ` : ""),
  );
}

function grammarOf(tools: readonly ToolDefinition[]): string {
  const grammar = new Grammar();
  const line = grammar.rule(String.raw`([^\n{] | "{" [^"\n]) [^\n]* | "{"`);
  const prose = grammar.rule(String.raw`${line} ("\n"+ ${line})*`);
  const calls = tools.map(
    ({ name, parameters }) => `${literal(opening(name))} ${grammar.of(simplified(parameters))} "}"`,
  );
  if (calls.length === 0) return grammar.text(prose);
  const call = grammar.rule(calls.join(" | "));
  return grammar.text(String.raw`${call} | ${prose} ("\n"+ ${call})?`);
}

/** Makes a call of the line that is one. */
export async function* callsInText(pieces: AsyncIterable<Piece>): AsyncGenerator<Piece> {
  let held = "\n";
  let hasWords = false;
  /** The arguments so far, once the call has begun. */
  let given: string | undefined;
  for await (const piece of pieces) {
    if (piece.type !== "text") {
      yield piece;
      continue;
    }
    held += piece.text;
    if (given === undefined) {
      const sign = held.indexOf(SIGN);
      const said = sign < 0 ? held.replace(/\n+\{?$/, "") : held.slice(0, sign).trimEnd();
      if (said) yield { type: "text", text: hasWords ? said : said.slice(1) };
      hasWords ||= said !== "";
      held = held.slice(sign < 0 ? said.length : sign);
      const [start, tool] = (sign >= 0 && OPENING.exec(held.slice(1))) || [];
      if (!start) continue;
      yield { type: "call", tool: JSON.parse(tool!) };
      [held, given] = [held.slice(1 + start.length), ""];
    }
    // The last brace closes the line, and not the arguments.
    const text = held.slice(0, held.endsWith("}") ? -1 : undefined);
    yield { type: "arguments", text };
    [held, given] = [held.slice(text.length), given + text];
  }
  if (given === undefined ? held.includes(SIGN) : held !== "}" || parse(given) === undefined) {
    throw new Error(`${HALF_A_CALL}; retry, or raise \`max_tokens\``);
  }
}
