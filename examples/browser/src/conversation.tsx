import type { Chat } from "countersign/react";
import { ApprovalCard } from "countersign/react/card";
import { useEffect, useRef } from "react";

import { useAttempt } from "./attempt";
import { Composer } from "./composer";
import { Transcript } from "./transcript";

const WORDS = {
  alwaysExact: "for exactly these cards",
  alwaysAny: "for any cards",
  alwaysEverywhere: "In every deck, not only this one",
  invalid: "That cannot be added. Give 1 to 60 names, of at most 80 characters each.",
  reason: "What would you like instead?",
};

const FAILURES: Record<string, string> = {
  load: "The page did not finish loading. Check your connection.",
  interrupted: "The page was closed before this was finished.",
};

export function Conversation({ chat }: { chat: Chat }) {
  const { attempt, refusal } = useAttempt();

  // Follow the end, but keep the top of a tall card in view.
  const log = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const card = log.current?.querySelector("countersign-card");
    log.current?.scrollTo({ top: card ? card.offsetTop - 8 : log.current.scrollHeight });
  }, [chat.parts, chat.cards, chat.status, chat.grants]);

  return (
    <>
      <div className="log" ref={log}>
        <Transcript chat={chat} attempt={attempt} />
        {chat.interrupts.map((interrupt) => (
          <ApprovalCard key={interrupt.id} interrupt={interrupt} words={WORDS} />
        ))}
        {(chat.error || chat.status === "cancelled") && (
          <p className="problem" role="alert">
            {chat.error ? (FAILURES[chat.error.code] ?? "No reply came.") : "Stopped."}{" "}
            <button className="link" onClick={() => attempt(chat.retry())}>
              Carry on
            </button>
          </p>
        )}
        {chat.status === "idle" && chat.parts.length > 0 && (
          <button className="quiet" onClick={() => attempt(chat.regenerate())}>
            Regenerate
          </button>
        )}
      </div>
      {chat.grants.map((grant) => (
        <p className="banner grant" role="status" key={grant.id}>
          <span>
            {grant.arguments || grant.condition ? "Some cards" : "Cards"} are added without asking,
            in {grant.threadId ? "this deck" : "every deck"}.
          </span>
          <button className="link" onClick={() => attempt(chat.revoke(grant.id))}>
            Ask me again
          </button>
        </p>
      ))}
      {refusal && (
        <p className="banner problem" role="alert">
          {refusal}
        </p>
      )}
      <Composer chat={chat} attempt={attempt} />
    </>
  );
}
