// The worst case for a subscriber: a snapshot for every single delta, by the length of the thread.

import { createChatClient } from "countersign";

const DELTAS = 20_000;
const clock = performance.now.bind(performance);
// With no time passing, the client never gathers deltas.
performance.now = () => 0;

/** @param {number} length */
async function microsecondsPerDelta(length) {
  let [published, took] = [() => {}, 0];
  const chat = await createChatClient({
    initialMessages: Array.from({ length }, (_, at) => ({
      id: `m${at}`,
      role: "user",
      content: "hello",
    })),
    connection: {
      async *connect(_messages, _data, _signal, { threadId, runId }) {
        yield { type: "RUN_STARTED", threadId, runId };
        let began = 0;
        for (let delta = -100; delta < DELTAS; delta++) {
          if (delta === 0) began = clock();
          const seen = new Promise((resolve) => (published = () => resolve(null)));
          yield { type: "TEXT_MESSAGE_CHUNK", messageId: "reply", delta: "word " };
          await seen;
        }
        took = clock() - began;
        yield { type: "RUN_FINISHED", threadId, runId };
      },
    },
  });
  chat.subscribe(() => published());
  await chat.sendMessage("go");
  await chat.close();
  return (took * 1000) / DELTAS;
}

await microsecondsPerDelta(20);
for (const length of [20, 2000, 20_000]) {
  console.log(`${length} messages: ${(await microsecondsPerDelta(length)).toFixed(0)} µs a delta`);
}
