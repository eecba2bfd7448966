// TanStack AI's `chat()` as an endpoint, with the package's own fake model.
//
// The user's message is the model's script: a JSON list of the calls to make. Once they are
// answered, the model repeats the results, so a test can see exactly what reached it.

import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

import {
  chat,
  chatParamsFromRequestBody,
  mergeAgentTools,
  toolDefinition,
  toServerSentEventsResponse,
} from '@tanstack/ai';
import { fakeText } from '@tanstack/ai/testing';

/** @import { IncomingMessage, ServerResponse } from 'node:http' */
/** @import { AddressInfo } from 'node:net' */
/** @import { JSONSchema, TextOptions } from '@tanstack/ai' */
/** @import { FakeResponse } from '@tanstack/ai/testing' */

/** @type {JSONSchema} */
const amount = { type: 'object', properties: { amount: { type: 'number' } }, required: ['amount'] };

/** What was paid in each thread. @type {Map<string, unknown[]>} */
const payments = new Map();

/** @param {string} thread */
function serverTools(thread) {
  const paid = payments.get(thread) ?? [];
  payments.set(thread, paid);
  return [
    toolDefinition({ name: 'pay', description: 'Pay', inputSchema: amount, needsApproval: true })
      .server((payment) => {
        paid.push(payment);
        return { paid: payment };
      }),
    toolDefinition({ name: 'statement', description: 'List the payments' })
      .server(() => ({ payments: paid })),
    // With no `.server()`, this runs on the client, once the server has had its approval.
    toolDefinition({ name: 'tip', description: 'Tip', inputSchema: amount, needsApproval: true }),
  ];
}

/**
 * @param {{ request: TextOptions }} call
 * @returns {FakeResponse}
 */
function reply({ request: { messages } }) {
  const asked = messages.findLastIndex((message) => message.role === 'user');
  const results = messages.slice(asked).filter((message) => message.role === 'tool');
  if (results.length > 0) {
    return { text: results.map((result) => result.content).join('\n') };
  }
  return { toolCalls: JSON.parse(String(messages[asked].content)) };
}

/**
 * @param {IncomingMessage} request
 * @param {ServerResponse} response
 */
async function run(request, response) {
  const input = await chatParamsFromRequestBody(await json(request));
  const adapter = fakeText();
  adapter.setResponses([reply, reply]);
  const events = toServerSentEventsResponse(
    chat({
      adapter,
      messages: input.messages,
      threadId: input.threadId,
      runId: input.runId,
      parentRunId: input.parentRunId,
      resume: input.resume,
      tools: mergeAgentTools(serverTools(input.threadId), input.tools),
    }),
  );
  response.writeHead(events.status, Object.fromEntries(events.headers));
  for await (const bytes of events.body ?? []) {
    response.write(bytes);
  }
  response.end();
}

const server = createServer((request, response) => {
  run(request, response).catch((error) => response.writeHead(400).end(String(error)));
});
server.listen(0, '127.0.0.1', () => {
  const { port } = /** @type {AddressInfo} */ (server.address());
  console.error(`Listening on http://127.0.0.1:${port}`);
});

// The test holds the other end of standard input, so this outlives no test, even a killed one.
process.stdin.on('end', () => process.exit()).resume();
