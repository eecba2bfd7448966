import type { Journal } from "countersign";
import { useChat } from "countersign/react";
import { useEffect, useRef, useState } from "react";

import { connectionTo } from "./adapter";
import { addCards } from "./add-cards";
import { Approval } from "./approval";
import { Composer } from "./composer";
import { Deck } from "./deck";
import { save, useSaved } from "./saved";
import { SourceChoice, SourceStatus, write } from "./source";
import { Transcript } from "./transcript";

const connection = connectionTo(write);

export function App({ journal, storageProblem }: { journal?: Journal; storageProblem?: string }) {
  const threadId = useSaved("thread") ?? "first";
  const hasSource = useSaved("source") !== undefined;
  const chat = useChat({ connection, tools: [addCards(threadId)], journal, threadId });

  const [refusal, setRefusal] = useState<string>();
  /** Says whether the command was accepted. */
  async function attempt(command: () => Promise<unknown>): Promise<boolean> {
    setRefusal(undefined);
    return command().then(
      () => true,
      (error: Error & { code?: string }) => {
        if (error.code === "in-use")
          setRefusal("Another tab is at work on this deck. Wait for it.");
        else if (error.code !== "closed") setRefusal(error.message);
        return false;
      },
    );
  }

  const log = useRef<HTMLDivElement>(null);
  useEffect(() => {
    log.current?.scrollTo({ top: log.current.scrollHeight });
  }, [chat.parts, chat.cards, chat.status, refusal]);

  return (
    <div className="page">
      <header>
        <h1>
          Countersign <span>deck builder</span>
        </h1>
        {hasSource && <button onClick={() => save("thread", randomId())}>New deck</button>}
      </header>
      {storageProblem && (
        <p className="problem" role="alert">
          Nothing here will survive a reload, because {storageProblem}.
        </p>
      )}
      <main>
        <section className="chat" aria-label="Chat" data-status={chat.client && chat.status}>
          <div className="log" ref={log}>
            {!hasSource && <SourceChoice />}
            <Transcript parts={chat.parts} isRunning={chat.isLoading} />
            {chat.interrupts.map(
              (asked) =>
                asked.kind === "tool-approval" && <Approval key={asked.id} asked={asked} />,
            )}
            {(chat.error || chat.status === "cancelled") && (
              <p className="problem" role="alert">
                {chat.error ? `Failed: ${chat.error.message}.` : "Stopped."}{" "}
                <button className="link" onClick={() => attempt(chat.retry)}>
                  Carry on
                </button>
              </p>
            )}
            {refusal && (
              <p className="problem" role="alert">
                {refusal}
              </p>
            )}
          </div>
          {hasSource && (
            <footer>
              <Composer
                status={chat.status}
                isFirst={chat.client !== undefined && chat.parts.length === 0}
                send={(text) => attempt(() => chat.sendMessage(text))}
                stop={() => attempt(chat.stop)}
              />
              <SourceStatus />
            </footer>
          )}
        </section>
        <Deck thread={threadId} />
      </main>
    </div>
  );
}

function randomId(): string {
  return crypto.getRandomValues(new Uint32Array(2)).join("-");
}
