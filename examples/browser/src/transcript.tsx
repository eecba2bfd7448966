import type { Message, Outcome } from "countersign";
import { memo } from "react";

import { outcomeOf, reasonOf, textOf } from "./history";
import { visible } from "./visible";

const VERDICTS: Record<Outcome, string> = {
  done: "Ran",
  failed: "Failed",
  denied: "Denied",
  "not-run": "Not run",
  unknown: "Outcome unknown",
};

export function Transcript(props: { messages: readonly Message[]; isRunning: boolean }) {
  return (
    <div className="transcript" role="log" aria-busy={props.isRunning}>
      {props.messages.map((message) => (
        <Entry key={message.id} message={message} />
      ))}
      {props.isRunning && <span className="working" role="img" aria-label="Working" />}
    </div>
  );
}

// A message that did not change is the same object, so only the one that streams is drawn again.
const Entry = memo(function Entry({ message }: { message: Message }) {
  if (message.role !== "tool") {
    const text = textOf(message);
    return text ? <p className={`said ${message.role}`}>{visible(text)}</p> : null;
  }
  const outcome = outcomeOf(message);
  return (
    <p className="result" data-outcome={outcome}>
      <strong>{VERDICTS[outcome]}</strong>
      <code>add_cards</code>
      <span>{visible(detail(message, outcome))}</span>
    </p>
  );
});

function detail(result: Message, outcome: Outcome): string {
  if (outcome === "denied") return reasonOf(result) ?? "";
  if (outcome === "unknown") return "It was cut off and will not run again. Check the deck.";
  return textOf(result);
}
