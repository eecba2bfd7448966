// The scenarios of spec/, through the JavaScript API. spec/README.md describes their form.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";
import { isDeepStrictEqual } from "node:util";

import { createChatClient, memoryJournal } from "countersign";

import { never } from "./harness.js";

/** @import { ChatClient, Connection, Interrupt, Journal } from "countersign" */

const FOLDER = new URL("../../../spec/scenarios/", import.meta.url);

/** @type {(pattern: any, value: any) => boolean} */
function matches(pattern, value) {
  if (typeof pattern !== "object" || pattern === null) return pattern === value;
  if ("$absent" in pattern) return value === undefined;
  if ("$contains" in pattern) return typeof value === "string" && value.includes(pattern.$contains);
  if ("$equals" in pattern) return isDeepStrictEqual(value, pattern.$equals);
  const parts = Object.values(pattern);
  if (value === undefined) return parts.length > 0 && parts.every((part) => part?.$absent);
  if (typeof value !== "object" || value === null) return false;
  if (Array.isArray(pattern) !== Array.isArray(value)) return false;
  if (Array.isArray(pattern) && pattern.length !== value.length) return false;
  return Object.entries(pattern).every(([key, part]) => matches(part, value[key]));
}

/** The agent, the store and the tools' log, which outlast each client. */
class World {
  store = memoryJournal();
  requests = 0;
  /** @type {unknown[]} */
  executions = [];
  /** @type {string[]} */
  faults = [];
  crash = async () => {};

  /** @param {any[]} runs */
  constructor(runs) {
    this.runs = runs;
  }

  /** @type {Connection["connect"]} */
  async *connect(messages, data) {
    this.requests++;
    const [run, input] = [this.runs.shift(), { messages, ...data }];
    if (!run || !matches(run.expect ?? {}, input)) this.faults.push(JSON.stringify(input));
    /** @type {Record<string, string>} */
    const ids = { $thread: data.threadId, $run: data.runId };
    yield* JSON.parse(JSON.stringify(run.events), (_, item) =>
      item === "$thread" || item === "$run" ? ids[item] : item,
    );
    if (run.end === "abort") throw new Error("the connection broke");
    if (run.end === "hang") await never();
  }

  /** @type {(settings: any, threadId: string) => Promise<ChatClient>} */
  async open({ tools = [], policy, expiryMs, runLimit, identity }, threadId) {
    /** @type {Journal} */
    const journal = { ...this.store };
    const chat = await createChatClient({
      connection: { connect: this.connect.bind(this), identity },
      tools: tools.map(this.tool, this),
      expiry: expiryMs,
      policy,
      runLimit,
      journal,
      threadId,
    });
    this.crash = () => {
      journal.append = () => assert.fail("it has crashed");
      return chat.close();
    };
    return chat;
  }

  /** @param {any} tool */
  tool({ name, description, parameters, needsApproval, target, timeoutMs, preview, ...does }) {
    /** @param {unknown} args */
    const execute = (args) => {
      this.executions.push({ tool: name, arguments: args });
      if (does.throws) throw new Error(does.throws);
      return does.hangs ? never() : does.returns;
    };
    const settings = { name, description, inputSchema: parameters, needsApproval, target };
    return {
      ...settings,
      timeout: timeoutMs,
      preview: preview && (() => ({ lines: [preview] })),
      execute: does.manual ? undefined : execute,
    };
  }
}

/** @type {(step: any) => any} */
const grantOf = ({ always }) =>
  always && {
    always: always.forGood ? "everywhere" : "thread",
    exactArgs: always.exactArguments,
    condition: always.condition,
  };

/** @type {(chat: ChatClient, step: any, promptOf: (step: any) => any) => Promise<unknown>} */
function command(chat, step, promptOf) {
  const prompt = promptOf(step);
  /** @type {(one: any) => [string, boolean, any]} */
  const decision = (one) =>
    one.do === "deny"
      ? [promptOf(one).id, false, { reason: one.reason }]
      : [promptOf(one).id, true, { editedArgs: one.arguments, ...grantOf(one) }];
  /** @type {Record<string, () => Promise<unknown>>} */
  const commands = {
    send: () => chat.sendMessage(step.text),
    approve: () => chat.resolveInterrupt(prompt.id, true, grantOf(step)),
    together: () => chat.resolveInterrupts(step.decisions.map(decision)),
    edit: () => prompt.resolveInterrupt(true, { editedArgs: step.arguments }),
    // A prompt that has closed may be an earlier client's.
    deny: () =>
      chat.getSnapshot().interrupts.includes(prompt)
        ? prompt.deny(step.reason)
        : chat.resolveInterrupt(...decision(step)),
    cancel: () => prompt.cancel(),
    answer: () => prompt.resolveInterrupt(step.value),
    regenerate: chat.regenerate,
    rewrite: () => {
      const own = chat.getSnapshot().messages.filter(({ role }) => role === "user");
      return chat.editMessage(own[step.message].id, step.text);
    },
    switch: () => chat.switchBranch(step.branch),
    enqueue: () => chat.enqueue(step.text),
    withdraw: () => chat.withdraw(chat.getSnapshot().queue[step.message].id),
    stop: chat.stop,
    retry: chat.retry,
  };
  return commands[step.do]();
}

for (const file of readdirSync(FOLDER)) {
  test(file, async (t) => {
    const scenario = JSON.parse(readFileSync(new URL(file, FOLDER), "utf8"));
    t.mock.timers.enable({ apis: ["Date", "setTimeout"], now: 1.8e12 });
    t.mock.method(performance, "now", () => Date.now());
    const world = new World(scenario.runs);
    t.after(() => world.crash());
    let [settings, thread] = [scenario.client, "thread"];
    let chat = await world.open(settings, thread);
    /** @type {Interrupt[]} */
    const prompts = [];

    for (const [at, step] of scenario.steps.entries()) {
      let refused;
      if (step.do === "restart") {
        await world.crash();
        chat = await world.open(
          (settings = step.client ?? settings),
          (thread = step.thread ?? thread),
        );
      } else if (step.do === "wait") {
        t.mock.timers.tick(step.ms);
      } else {
        const promptOf = (/** @type {any} */ { prompt }) =>
          chat.getSnapshot().interrupts.find(({ id }) => id === prompts[prompt]?.id) ??
          prompts[prompt];
        command(chat, step, promptOf).catch(({ code }) => (refused = code));
      }
      // The clock stands still, so the client does all that it can in promises.
      await new Promise(setImmediate);

      const { status, interrupts } = chat.getSnapshot();
      const queue = chat.getSnapshot().queue.map(({ content }) => content);
      const numberOf = (/** @type {Interrupt} */ { id }) =>
        prompts.findIndex((seen) => seen.id === id);
      prompts.push(...interrupts.filter((open) => numberOf(open) < 0));
      const expected = {
        prompts: [],
        executions: [],
        requests: 0,
        queue: [],
        refused: undefined,
        ...step.expect,
      };
      const open = interrupts.map((interrupt, place) => {
        const members = Object.entries({ ...interrupt, prompt: numberOf(interrupt) });
        return Object.fromEntries(
          members.filter(([key]) => key in (expected.prompts[place] ?? {})),
        );
      });
      const { executions, requests, faults } = world;
      assert.deepEqual(
        { at, status, prompts: open, executions, requests, queue, refused, faults },
        { at, ...expected, faults: [] },
      );
      [world.executions, world.requests] = [[], 0];
    }
    assert.deepEqual(world.runs, []);
  });
}
