// Another process on a file journal: `node journal-process.js FOLDER ROLE`.

import { createChatClient } from "countersign";
import { fileJournal } from "countersign/node";

import { SOL_RING, addCards, agent, approval, call, never } from "./harness.js";

const [folder, role] = process.argv.slice(2);
const journal = fileJournal(folder);
// It lives until it is killed, or its parent is.
process.stdin.on("end", () => process.exit()).resume();

if (role === "holder") console.log((await journal.lease("t")) ? "held" : "refused");

// It prints each position once it is stored, and both of its records name that.
while (role === "writer") {
  const { length } = await journal.read("t", 0);
  const record = `${length} ${process.pid} ${"x".repeat(3000)}`;
  if (await journal.append("t", length, [record, record], true)) console.log(length, process.pid);
}

if (role === "runner") {
  const tool = addCards({ execute: () => (console.log("running"), never()) });
  const connection = agent(call("c1", SOL_RING));
  const chat = await createChatClient({ connection, tools: [tool], journal, threadId: "t" });
  await chat.sendMessage("add it");
  void approval(chat).resolveInterrupt(true);
}
