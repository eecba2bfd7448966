import type { Status } from "countersign";
import { useEffect, useRef, useState } from "react";

const OPENERS = ["Add Sol Ring and an Island", "Suggest a red spell"];

interface Props {
  status: Status;
  isFirst: boolean;
  /** Says whether the message was accepted. */
  send(text: string): Promise<boolean>;
  stop(): unknown;
}

export function Composer({ status, isFirst, send, stop }: Props) {
  const [text, setText] = useState("");
  const field = useRef<HTMLInputElement>(null);
  const isRunning = status === "running";

  // A card that closes takes the focus with it.
  useEffect(() => {
    if (document.activeElement === document.body) field.current?.focus();
  }, [status]);

  async function submit(message: string) {
    if (isRunning || !message.trim()) return;
    setText("");
    if (!(await send(message.trim()))) setText((typed) => typed || message);
  }

  return (
    <>
      {isFirst && (
        <div className="openers">
          {OPENERS.map((opener) => (
            <button key={opener} onClick={() => submit(opener)}>
              {opener}
            </button>
          ))}
        </div>
      )}
      <form
        className="composer"
        onSubmit={(event) => {
          event.preventDefault();
          void submit(text);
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
        {isRunning ? (
          <button key="stop" type="button" onClick={stop}>
            Stop
          </button>
        ) : (
          <button key="send">Send</button>
        )}
      </form>
    </>
  );
}
