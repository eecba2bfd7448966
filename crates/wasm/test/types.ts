// What must compile, and what must not. `tsc` checks this file, and nothing runs it.

import { zodSchema } from "@ai-sdk/provider-utils";
import { toolDefinition } from "@tanstack/ai";
import {
  ChatClient,
  type Interrupt,
  type Json,
  type JsonObject,
  type Model,
  type Snapshot,
  Threads,
  createChatClient,
  defineTool,
  memoryJournal,
  outputOf,
} from "countersign";
import { type Chat, useChat } from "countersign/react";
import { z } from "zod";

type Same<One, Other> =
  (<T>() => T extends One ? 1 : 2) extends <T>() => T extends Other ? 1 : 2 ? true : false;
declare function is<Expected>(): <Given>(
  given: Given,
  ...mismatch: Same<Expected, Given> extends true ? [] : [never]
) => void;
declare const model: Model;

const addCards = defineTool({
  name: "add_cards",
  description: "Add cards",
  inputSchema: z.object({ names: z.array(z.string()), copies: z.int().default(1) }),
  needsApproval: async ({ copies }) => copies > 1,
  execute: ({ names }) => names.length,
});
const pay = toolDefinition({
  name: "pay",
  description: "Pay",
  inputSchema: z.object({ cents: z.int() }),
  outputSchema: z.object({ paid: z.int() }),
  needsApproval: true,
}).client(({ cents }, context) => ({ paid: context?.abortSignal?.aborted ? 0 : cents }));
const ping = toolDefinition({ name: "ping", description: "Ping" }).client(() => "pong");
const tools = [addCards, pay, ping];

function narrows(interrupt: Interrupt<typeof tools>) {
  if (interrupt.tool === "pay") is<{ cents: number }>()(interrupt.arguments);
  // @ts-expect-error: there is no such tool.
  if (interrupt.tool === "pya") return;
  if (interrupt.kind !== "tool-approval") return;
  // @ts-expect-error: it may be about another tool.
  void interrupt.arguments.names;
  if (interrupt.tool === "ping") is<JsonObject>()(interrupt.arguments);
  if (interrupt.tool !== "add_cards") return;
  is<{ names: string[]; copies: number }>()(interrupt.arguments);
  void interrupt.resolveInterrupt(true, { editedArgs: { names: [], copies: 2 } });
  void interrupt.resolveInterrupt(true, { editedArgs: '{"names": []}' });
  // @ts-expect-error: those are another tool's arguments.
  void interrupt.resolveInterrupt(true, { editedArgs: { cents: 1 } });
}

export async function everyWayToOpenAThreadKeepsTheTypes() {
  narrows(useChat({ model, tools }).interrupts[0]);
  narrows(new ChatClient({ model, tools }).getSnapshot().interrupts[0]);
  narrows((await (await createChatClient({ model, tools })).sendMessage("go")).interrupts[0]);
  narrows(new Threads(memoryJournal()).open({ model, tools }).getSnapshot().interrupts[0]);
}

export function inlineToolsAreTypedToo() {
  const { interrupts } = useChat({
    model,
    tools: [
      {
        name: "rename",
        description: "Rename",
        inputSchema: z.object({ title: z.string() }),
        execute: ({ title }) => is<string>()(title),
      },
      {
        name: "count",
        description: "Count",
        inputSchema: zodSchema(z.object({ n: z.number() })),
        needsApproval: ({ n }) => n > 1,
      },
      pay,
    ],
  });
  for (const interrupt of interrupts) {
    if (interrupt.tool === "rename") is<{ title: string }>()(interrupt.arguments);
    if (interrupt.tool === "count") is<{ n: number }>()(interrupt.arguments);
    if (interrupt.tool === "pay") is<{ cents: number }>()(interrupt.arguments);
  }
}

export function typedValuesFitThePlainTypes(): [Chat, ChatClient, Snapshot, Interrupt] {
  const [chat, client] = [useChat({ model, tools }), new ChatClient({ model, tools: [pay] })];
  new Threads(memoryJournal()).leave(client);
  return [chat, client, client.getSnapshot(), chat.interrupts[0]];
}

export function withNoToolsAnyNameMayCome() {
  is<string | undefined>()(useChat({ model }).interrupts[0].tool);
}

export async function anAnswerHasItsSchemasType(chat: ChatClient) {
  const city = z.object({ name: z.string().transform((name) => name.length) });
  is<{ name: number }>()(await chat.ask("Where?", city));
  is<{ name: number }>()(await outputOf(chat.getSnapshot(), city));
  is<Json>()(await chat.ask("Where?", { type: "string" }));
}
