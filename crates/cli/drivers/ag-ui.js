// A driver for `@ag-ui/client`: countersign test --client "node ag-ui.js"
// That client leaves tools and approvals to the application, so this claims neither.

import { createInterface } from 'node:readline';

import { HttpAgent, randomUUID } from '@ag-ui/client';

const PROTOBUF = 'application/vnd.ag-ui.event+proto, text/event-stream';

/** @type {HttpAgent} */
let agent;
/** @type {{ status: string, events: object[], errors: string[], warnings: string[] }} */
let seen;
console.warn = (...words) => seen.warnings.push(words.join(' '));
console.error = () => {}; // It logs each error that it also throws.

/** @param {any} command */
function open({ url, thread, client: { history, peerVersion, protobuf } }) {
  class Agent extends HttpAgent {
    /** @override */
    get maxProtocolVersion() { return peerVersion ?? super.maxProtocolVersion; }
  }
  /** @type {typeof fetch} It has no setting to ask for protobuf, though it reads it. */
  const asking = (to, init) => fetch(to, { ...init, headers: { ...init?.headers, Accept: PROTOBUF } });
  seen = { status: 'idle', events: [], errors: [], warnings: [] };
  agent = new Agent({ url, threadId: thread, initialMessages: history, fetch: protobuf ? asking : fetch });
}

/** @param {import('@ag-ui/client').ResumeEntry[]} [resume] */
async function run(resume) {
  const mine = Object.assign(seen, { status: 'running' });
  let ending = 'idle';
  await agent.runAgent({ resume }, {
    onEvent: ({ event }) => void mine.events.push(event),
    onRunErrorEvent: ({ event }) => { ending = 'failed'; mine.errors.push(event.message); },
    onRunFinishedEvent: ({ outcome }) => { ending = { success: 'idle', interrupt: 'waiting', cancelled: 'cancelled' }[outcome]; },
  }).catch((error) => { ending = 'failed'; mine.errors.push(String(error)); });
  mine.status = ending;
}

/** @type {Record<string, (command: any) => unknown>} */
const commands = {
  open,
  look() {},
  send: ({ text }) => { agent.addMessage({ id: randomUUID(), role: 'user', content: text }); return run(); },
  answer: ({ prompt, value }) => run([{ interruptId: prompt, status: 'resolved', payload: value }]),
  cancel: ({ prompt }) => run([{ interruptId: prompt, status: 'cancelled' }]),
};

function report() {
  const prompts = agent.pendingInterrupts.map(({ id }) => ({ id, kind: 'agent', remote: true }));
  return { ...seen, prompts, messages: agent.messages, state: agent.state };
}

console.log(JSON.stringify({ protocol: 1, features: ['protobuf', 'history', 'peerVersion', 'answer', 'cancel'] }));
for await (const line of createInterface({ input: process.stdin })) {
  const command = JSON.parse(line);
  commands[command.do](command);
  console.log(JSON.stringify(report()));
}
