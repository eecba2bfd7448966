// Cards for a real client's questions. The page's clock stands still until a test moves it, so a
// double click is one however busy the machine is.

import { createChatClient } from "countersign";
import "countersign/card";

/** @import { ChatClient, Tool } from "countersign" */

/**
 * @typedef {object} Scene
 * @property {(object | string)[]} [calls] The arguments of the calls that the agent proposes.
 * @property {object} [interrupt] A question of the agent's own.
 * @property {import("countersign").Inquiry} [inquiry] What the tool asks, as soon as it runs.
 * @property {boolean} [isManual] The tool has no `execute`.
 * @property {import("countersign").ToolPreview} [preview]
 * @property {string} [css]
 */

let now = 0;
performance.now = () => now;
Object.defineProperty(Event.prototype, "timeStamp", { get: () => now });

/** Comes once every card has looked at its buttons again. */
async function polled() {
  await new Promise(requestAnimationFrame);
  await new Promise((resolve) => setTimeout(resolve, 100));
  await new Promise(requestAnimationFrame);
}

export const stage = {
  /** @type {ChatClient} */
  chat: /** @type {any} */ (undefined),
  /** @type {unknown[][]} What the cards have asked of their interrupts. */
  sent: [],
  /** @type {unknown[]} What the tool got, from a call or an inquiry, and what the agent got. */
  got: [],

  /** @param {number} time */
  async pass(time) {
    await polled();
    now += time;
  },

  /** @param {Scene} scene */
  async set({ calls = [{ to: "Ann" }], interrupt, inquiry, isManual, preview, css = "" }) {
    await stage.chat?.close();
    now += 10_000;
    [stage.sent, stage.got] = [[], []];
    document.body.innerHTML = `<style>${css}</style><input id="composer"><main></main>`;
    /** @type {Tool} */
    const tool = {
      name: "pay",
      description: "Pay",
      inputSchema: { type: "object", properties: { n: { type: "number", maximum: 100 } } },
      needsApproval: !inquiry && !isManual,
      preview: preview && (() => preview),
      execute: async (args, { ask }) => void stage.got.push(inquiry ? await ask(inquiry) : args),
    };
    stage.chat = await createChatClient({
      tools: [isManual ? { ...tool, execute: undefined } : tool],
      connection: {
        *connect(messages, { resume }, _signal, { threadId, runId }) {
          const isFirst = messages.at(-1)?.role === "user" && !resume;
          yield { type: "RUN_STARTED", threadId, runId };
          for (const [at, args] of (isFirst && !interrupt ? calls : []).entries()) {
            const delta = typeof args === "string" ? args : JSON.stringify(args);
            yield { type: "TOOL_CALL_CHUNK", toolCallId: `c${at}`, toolCallName: "pay", delta };
          }
          if (resume) stage.got.push(...resume);
          const interrupts = [{ id: "q", reason: "input_required", ...interrupt }];
          const outcome = isFirst && interrupt && { outcome: { type: "interrupt", interrupts } };
          yield /** @type {any} */ ({ type: "RUN_FINISHED", threadId, runId, ...outcome });
        },
      },
    });
    stage.chat.subscribe(draw);
  },
};

/** One element for each question, as keys would give. */
function draw() {
  const main = /** @type {Element} */ (document.querySelector("main"));
  const { interrupts } = stage.chat.getSnapshot();
  for (const card of main.querySelectorAll("countersign-card")) {
    if (!interrupts.some(({ id }) => id === card.interrupt?.card.id)) card.remove();
  }
  for (const [at, interrupt] of interrupts.entries()) {
    const card = main.children[at] ?? main.appendChild(document.createElement("countersign-card"));
    const methods = ["resolveInterrupt", "deny", "fail", "cancel"].map((name) => [
      name,
      (/** @type {unknown[]} */ ...given) => {
        stage.sent.push([name, ...given]);
        return Object(interrupt)[name](...given);
      },
    ]);
    Object.assign(card, { interrupt: { card: interrupt.card, ...Object.fromEntries(methods) } });
  }
}

Object.assign(globalThis, { stage });
