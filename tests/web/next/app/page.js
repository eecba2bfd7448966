"use client";

import { useChat } from "countersign/react";
import { ApprovalCard } from "countersign/react/card";
import { wllama } from "countersign/wllama";

import { model, tools } from "./chat/deck.js";

const initialMessages = [{ id: "hello", role: "assistant", content: "Hello from the server" }];
globalThis.missingModel = wllama("/missing.gguf");

export default function Page() {
  const chat = useChat({ model, tools, initialMessages });
  return (
    <>
      {chat.parts.map((part, at) => (
        <p key={at}>{part.text}</p>
      ))}
      {chat.interrupts.map((it) => (
        <ApprovalCard key={it.id} interrupt={it} />
      ))}
      {chat.client && (
        <form action={(form) => void chat.sendMessage(form.get("text"))}>
          <input name="text" />
        </form>
      )}
    </>
  );
}
