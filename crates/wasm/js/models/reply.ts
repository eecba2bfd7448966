// What every kind of model does around one request: attachments, room, reasoning and schemas.

import { describe } from "../errors.js";
import type { ModelRequest, Piece } from "../model.js";
import type { JsonObject } from "../protocol.js";
import { fit, tokensIn } from "./fit.js";
import { type Media, type Prompt, descriptionOf, promptOf } from "./prompt.js";

/** One kind of model, for one request. */
export interface Backend {
  /** The most tokens that the instructions, the tools and the history may take. */
  readonly promptLimit?: number;
  takes(media: Media): boolean;
  /** With a `schema`, the whole reply is held to it, so no tool can be called. */
  stream(prompt: Prompt, schema?: JsonObject): AsyncIterable<Piece>;
}

/** Leaves room for the reply. */
export function promptLimitOf(contextSize: number | undefined, replyLimit?: unknown) {
  if (contextSize === undefined) return undefined;
  const wanted = typeof replyLimit === "number" && replyLimit > 0 ? replyLimit : contextSize / 4;
  return Math.floor(contextSize - Math.min(wanted, contextSize / 2));
}

const ABOUT_MEDIA = /image|audio|video|pdf|\bfile|media|modal|vision/i;

export async function* reply(request: ModelRequest, backend: Backend): AsyncGenerator<Piece> {
  const first = prepare(request, backend, true);
  let hasBegun = false;
  try {
    for await (const piece of answer(request, backend, first)) {
      hasBegun ||= piece.type !== "notice";
      yield piece;
    }
  } catch (thrown) {
    // An attachment that the model refuses stays in the history, and must not fail every turn.
    if (hasBegun || !first.hasOtherMedia || !ABOUT_MEDIA.test(describe(thrown))) throw thrown;
    yield* answer(request, backend, prepare(request, backend, false));
  }
}

/** The other media are those that did not come with the person's last message. */
function prepare(
  { messages: history, tools }: ModelRequest,
  backend: Backend,
  showsOthers: boolean,
) {
  const asked = history.findLastIndex(({ role }) => role === "user");
  const notices = [];
  let hasOtherMedia = false;
  let { system, messages } = promptOf(history, (media, at) => {
    const isShown = backend.takes(media) && (showsOthers || at === asked);
    hasOtherMedia ||= isShown && at !== asked;
    if (isShown || at < asked) return isShown;
    const what = descriptionOf(media);
    if (at === asked && media.type === "document") {
      const advice = "attach its text, or choose another model";
      throw new Error(`this model cannot read the attachment (${what}); ${advice}`);
    }
    notices.push(`This model cannot be shown an attachment (${what}), so it was left out.`);
    return false;
  });
  if (backend.promptLimit !== undefined) {
    const fitted = fit(messages, backend.promptLimit - tokensIn(system + JSON.stringify(tools)));
    messages = fitted.messages;
    notices.push(...fitted.notices);
  }
  return { prompt: { system, messages }, notices, hasOtherMedia };
}

/** Where there are tools and a schema, the model first replies freely, so that it can call one. */
async function* answer(
  { tools, outputSchema }: ModelRequest,
  backend: Backend,
  { prompt, notices }: { prompt: Prompt; notices: string[] },
): AsyncGenerator<Piece> {
  for (const text of notices) yield { type: "notice", text };
  if (outputSchema && tools.length > 0) {
    const held: Piece[] = [];
    let hasCalls = false;
    for await (const piece of withoutThinkTags(backend.stream(prompt))) {
      hasCalls ||= piece.type === "call";
      if (hasCalls) yield* held.splice(0);
      if (hasCalls || piece.type === "usage" || piece.type === "reasoning") yield piece;
      else held.push(piece);
    }
    if (hasCalls) return;
  }
  yield* withoutThinkTags(backend.stream(prompt, outputSchema));
}

const [OPEN, CLOSE] = ["<think>", "</think>"];

/** Makes reasoning of a `<think>` block at the start of the text, however its tags are split. */
async function* withoutThinkTags(pieces: AsyncIterable<Piece>): AsyncGenerator<Piece> {
  let stage = "before" as "before" | "inside" | "after" | "answer";
  let held = "";
  function* release(): Generator<Piece> {
    if (held.trim()) yield { type: stage === "inside" ? "reasoning" : "text", text: held };
    [held, stage] = ["", "answer"];
  }
  for await (const piece of pieces) {
    if (piece.type === "call" || piece.type === "encrypted-value") yield* release();
    if (piece.type !== "text" || stage === "answer") {
      yield piece;
      continue;
    }
    held += piece.text;
    if (stage === "before") {
      const start = held.trimStart();
      if (start.startsWith(OPEN)) [held, stage] = [start.slice(OPEN.length), "inside"];
      else if (!OPEN.startsWith(start)) yield* release();
    }
    if (stage === "inside") {
      const [close, tag] = [held.indexOf(CLOSE), held.lastIndexOf("<")];
      const end =
        close >= 0 ? close : tag >= 0 && CLOSE.startsWith(held.slice(tag)) ? tag : held.length;
      yield { type: "reasoning", text: held.slice(0, end) };
      held = held.slice(end);
      if (close >= 0) [held, stage] = [held.slice(CLOSE.length), "after"];
    }
    if (stage === "after" && (held = held.trimStart())) yield* release();
  }
  yield* release();
}
