import type { Chat } from "countersign/react";
import { useEffect, useRef, useState } from "react";

import type { Attempt } from "./attempt";

const OPENERS = ["Add Sol Ring and an Island", "Suggest a red spell"];

export function Composer({ chat, attempt }: { chat: Chat; attempt: Attempt }) {
  const [text, setText] = useState("");
  const field = useRef<HTMLInputElement>(null);

  // A card that closes takes the focus with it. On a phone, this would raise the keyboard.
  useEffect(() => {
    const isFree = document.activeElement === document.body;
    if (isFree && !matchMedia("(pointer: coarse)").matches) field.current?.focus();
  }, [chat.status]);

  async function send(message: string) {
    if (chat.isLoading || !message.trim()) return;
    setText("");
    if (!(await attempt(chat.sendMessage(message.trim())))) setText((typed) => typed || message);
  }

  return (
    <footer>
      {chat.client && chat.parts.length === 0 && (
        <div className="openers">
          {OPENERS.map((opener) => (
            <button key={opener} onClick={() => send(opener)}>
              {opener}
            </button>
          ))}
        </div>
      )}
      <form
        className="composer"
        onSubmit={(event) => {
          event.preventDefault();
          void send(text);
        }}
      >
        <input
          ref={field}
          aria-label="Message"
          placeholder="Ask for some cards"
          autoComplete="off"
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
        {chat.isLoading ? (
          // A double click on Send must not stop the reply.
          <button
            key="stop"
            type="button"
            onClick={({ detail }) => detail < 2 && attempt(chat.stop())}
          >
            Stop
          </button>
        ) : (
          <button key="send">Send</button>
        )}
      </form>
    </footer>
  );
}
