// A driver for `@tanstack/ai-client`: countersign test --client "node tanstack.js"

import { createInterface } from 'node:readline';

import { toolDefinition, uiMessagesToWire } from '@tanstack/ai';
import { ChatClient, fetchServerSentEvents } from '@tanstack/ai-client';
import { fromJSONSchema } from 'zod'; // The client validates with a Zod schema, and not with JSON Schema.

/** A denial can have a reason only if its tool says so. */
const gated = { needsApproval: true, approvalSchema: { reject: { type: 'object', properties: { reason: { type: 'string' } } } } };

/** What outlasts a restart. `prompts` has each one that was ever open. @type {any} */
let world = {};
/** @type {ChatClient<any>} */
let chat;
console.warn = (...words) => world.seen.warnings.push(words.join(' '));

/** @param {any} command */
function restart({ url, thread, client }) {
  const { executions, events, errors } = world.seen;
  const store = (world.store = structuredClone(world.store)); // The old client keeps the old one.
  const tools = client.tools.map((/** @type {any} */ { name, description, parameters, ...tool }) =>
    toolDefinition({ name, description, inputSchema: fromJSONSchema(parameters), ...(tool.needsApproval && gated) }).client((input) => {
      executions.push({ tool: name, arguments: input });
      world.hangs = tool.hangs;
      if (tool.throws) throw new Error(tool.throws);
      return tool.hangs ? new Promise(() => {}) : tool.returns;
    }));
  chat?.dispose();
  world.hangs = false;
  chat = new ChatClient({
    connection: fetchServerSentEvents(url), threadId: thread, tools,
    persistence: { getItem: (id) => store[id], setItem: (id, it) => void (store[id] = it), removeItem: (id) => void delete store[id] },
    onChunk: (event) => events.push(event),
    onError: (error) => errors.push(error.message),
  });
  chat.attach();
}

/** @type {Record<string, (command: any, prompt: any) => unknown>} */
const commands = {
  open(command) {
    world = { store: {}, prompts: {}, seen: { executions: [], events: [], errors: [], warnings: [] } };
    restart(command);
  },
  restart,
  send: ({ text }) => { world.stopped = false; return chat.sendMessage(text); },
  stop: () => { [world.stopped, world.hangs] = [true, false]; chat.stop(); },
  approve: (_, prompt) => prompt.resolveInterrupt(true),
  edit: (command, prompt) => prompt.resolveInterrupt(true, { editedArgs: command.arguments }),
  deny: ({ reason }, prompt) => prompt.resolveInterrupt(false, { payload: { reason } }),
  cancel: (_, prompt) => prompt.cancel(),
};

function report() {
  const open = chat.getInterrupts().filter(({ status }) => status !== 'staged' && status !== 'submitting');
  open.forEach((prompt) => (world.prompts[prompt.id] = prompt));
  const prompts = open.map((/** @type {any} */ { id, kind, toolName: tool, originalArgs }) =>
    kind === 'tool-approval' ? { id, kind, tool, arguments: originalArgs } : { id, kind: 'agent', remote: true });
  const cancelled = world.stopped || world.seen.events.at(-1)?.outcome?.type === 'cancelled';
  const status = chat.getIsLoading() || world.hangs ? 'running' : open.length ? 'waiting' : chat.getError() ? 'failed' : cancelled ? 'cancelled' : 'idle';
  const refused = world.threw || open.some(({ errors }) => errors.length > 0);
  return { ...world.seen, status, prompts, refused, messages: uiMessagesToWire(chat.getMessages(), { includeActivity: true }) };
}

console.log(JSON.stringify({ protocol: 1, features: ['crlf', 'tools', 'needsApproval', ...Object.keys(commands)] }));
for await (const line of createInterface({ input: process.stdin })) {
  const command = JSON.parse(line);
  const prompt = world.prompts?.[command.prompt];
  if (command.do !== 'look' && prompt?.kind !== 'unbound') {
    world.threw = false;
    (async () => commands[command.do](command, prompt))().catch(() => (world.threw = true));
  }
  console.log(JSON.stringify(prompt?.kind === 'unbound' ? { unsupported: 'it answers only the interrupts of a TanStack server' } : report()));
}
