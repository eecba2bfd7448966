// Holds one conversation with an endpoint through `@ag-ui/client`, answering calls to `add_cards`,
// and prints what it saw as JSON.
//
// Usage: node ag-ui-client.js URL sse|protobuf [MESSAGE]

import { HttpAgent } from '@ag-ui/client';

/** @import { RunAgentInput, Tool } from '@ag-ui/client' */

const [url, format, question = 'Add Sol Ring and Æther Vial'] = process.argv.slice(2);

setTimeout(() => {
  throw new Error('the conversation hangs');
}, 180_000).unref();

/** @type {string[]} */
const warnings = [];
console.warn = console.error = (...parts) => warnings.push(parts.join(' '));

/** @type {(string | null)[]} */
const contentTypes = [];

/** The stock agent asks for SSE only. */
class ProtobufAgent extends HttpAgent {
  /**
   * @override
   * @param {RunAgentInput} input
   */
  requestInit(input) {
    const init = super.requestInit(input);
    const headers = new Headers(init.headers);
    headers.set('Accept', 'application/vnd.ag-ui.event+proto, text/event-stream');
    return { ...init, headers };
  }
}

const agent = new (format === 'protobuf' ? ProtobufAgent : HttpAgent)({
  url,
  initialMessages: [{ id: 'question', role: 'user', content: question }],
  async fetch(target, init) {
    const response = await fetch(target, init);
    contentTypes.push(response.headers.get('Content-Type'));
    return response;
  },
});

/** @type {Tool[]} */
const tools = [
  {
    name: 'add_cards',
    description: 'Add cards to the deck',
    parameters: { type: 'object', properties: { names: { type: 'array', items: { type: 'string' } } } },
  },
];

const { newMessages } = await agent.runAgent({ tools });
for (const message of newMessages) {
  for (const call of (message.role === 'assistant' && message.toolCalls) || []) {
    const content = JSON.stringify({ added: JSON.parse(call.function.arguments).names.length });
    agent.addMessage({ id: `result-${call.id}`, role: 'tool', toolCallId: call.id, content });
  }
}
await agent.runAgent({ tools });

console.log(JSON.stringify({ contentTypes, warnings, messages: agent.messages }));
