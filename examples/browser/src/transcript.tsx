import { type CallPart, type Outcome, safeProse } from "countersign";
import type { Chat } from "countersign/react";
import { useState } from "react";

import type { Attempt } from "./attempt";

interface Props {
  chat: Chat;
  attempt: Attempt;
}

const OUTCOMES: Record<Outcome, [string, string?]> = {
  done: ["Ran"],
  failed: ["Failed", "Nothing was added."],
  denied: ["Denied"],
  "not-run": ["Not run"],
  unknown: ["Outcome unknown", "It was cut off and will not run again. Check the deck."],
};

export function Transcript({ chat, attempt }: Props) {
  return (
    <div className="transcript" role="log" aria-busy={chat.isLoading}>
      {chat.parts.map((part, at) => {
        if (part.type === "call") return <Result key={at} call={part} />;
        if (part.type !== "text") return null;
        const { role, messageId: id, text } = part;
        if (role === "user") return <Request key={id} {...{ chat, attempt, id, text }} />;
        return (
          <p key={at} className="said assistant" dir="auto">
            {safeProse(text)}
          </p>
        );
      })}
      {chat.isLoading && <span className="working" role="img" aria-label="Working" />}
    </div>
  );
}

/** One of the person's messages, which can be edited, with the versions of its turn. */
function Request({ chat, attempt, id, text }: Props & { id: string; text: string }) {
  const [isEditing, setEditing] = useState(false);
  const fork = chat.forks.find(({ messageId }) => messageId === id);
  const isBusy = chat.isLoading || !chat.client;

  if (isEditing) {
    const send = (form: FormData) => {
      setEditing(false);
      void attempt(chat.editMessage(id, String(form.get("text"))));
    };
    return (
      <form className="composer" action={send}>
        <input name="text" aria-label="Your message" defaultValue={text} required autoFocus />
        <button disabled={isBusy}>Resend</button>
        <button type="button" onClick={() => setEditing(false)}>
          Cancel
        </button>
      </form>
    );
  }
  const version = (label: string, sign: string, branch?: number) => (
    <button
      className="quiet"
      aria-label={label}
      disabled={isBusy || !branch}
      onClick={() => branch && attempt(chat.switchBranch(branch))}
    >
      {sign}
    </button>
  );
  return (
    <div className="request">
      <p className="said user" dir="auto">
        {safeProse(text)}
      </p>
      {fork && (
        <span className="versions">
          {version("Previous version", "‹", fork.branches[fork.shown - 1])}
          {fork.shown + 1}/{fork.branches.length}
          {version("Next version", "›", fork.branches[fork.shown + 1])}
        </span>
      )}
      <button
        className="quiet"
        aria-label="Edit message"
        disabled={isBusy}
        onClick={() => setEditing(true)}
      >
        Edit
      </button>
    </div>
  );
}

function Result({ call: { tool, result, editedFrom, decidedBy } }: { call: CallPart }) {
  if (!result) return null;
  const [label, advice] = OUTCOMES[result.outcome];
  const said = "content" in result ? result.content : result.outcome === "denied" && result.reason;
  return (
    <p className="result" data-outcome={result.outcome}>
      <strong>{label}</strong>
      <code>{safeProse(tool)}</code>
      {editedFrom !== undefined && <em>as you edited it</em>}
      {decidedBy?.kind === "grant" && <em>without asking</em>}
      <span>{typeof said === "string" ? safeProse(said) : advice}</span>
    </p>
  );
}
