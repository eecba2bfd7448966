import { type CallPart, type CallResult, type Outcome, type Part, safeProse } from "countersign";
import { memo } from "react";

const OUTCOMES: Record<Outcome, string> = {
  done: "Ran",
  failed: "Failed",
  denied: "Denied",
  "not-run": "Not run",
  unknown: "Outcome unknown",
};

export function Transcript(props: { parts: readonly Part[]; isRunning: boolean }) {
  return (
    <div className="transcript" role="log" aria-busy={props.isRunning}>
      {props.parts.map((part, at) => (
        <Entry key={at} part={part} />
      ))}
      {props.isRunning && <span className="working" role="img" aria-label="Working" />}
    </div>
  );
}

// A part that did not change is the same object, so only the one that streams is drawn again.
const Entry = memo(function Entry({ part }: { part: Part }) {
  if (part.type === "text") return <p className={`said ${part.role}`}>{safeProse(part.text)}</p>;
  return part.type === "call" && <Result call={part} />;
});

function Result({ call: { tool, result, editedFrom } }: { call: CallPart }) {
  if (!result) return null;
  return (
    <p className="result" data-outcome={result.outcome}>
      <strong>{OUTCOMES[result.outcome]}</strong>
      <code>{safeProse(tool)}</code>
      {editedFrom !== undefined && <em>as you edited it</em>}
      <span>{safeProse(detail(result))}</span>
    </p>
  );
}

function detail(result: CallResult): string {
  switch (result.outcome) {
    case "done":
      return typeof result.content === "string" ? result.content : "";
    case "failed":
      return result.error;
    case "denied":
      return result.reason ?? "";
    case "not-run":
      return "";
    case "unknown":
      return "It was cut off and will not run again. Check the deck.";
  }
}
