import { type ArgumentValue, type ToolApproval, safeJson, safeProse } from "countersign";
import { type FormEvent, useEffect, useId, useRef, useState } from "react";

import { Spans } from "./spans";

export function Approval({ asked }: { asked: ToolApproval }) {
  const [mode, setMode] = useState<"ask" | "edit" | "deny">("ask");
  const [problem, setProblem] = useState<string>();
  const section = useRef<HTMLElement>(null);
  const title = useId();
  const { card } = asked;

  // The card takes the focus, and not a button, so that a key typed ahead approves nothing.
  useEffect(() => {
    if (mode === "ask") section.current?.focus();
    section.current?.scrollIntoView({ block: "nearest" });
  }, [mode, problem]);

  const show = (next: typeof mode) => {
    setProblem(undefined);
    setMode(next);
  };
  const decide = (decision: Promise<unknown>) =>
    decision.catch((error: Error) => setProblem(error.message));
  const submit = (event: FormEvent<HTMLFormElement>) => {
    event.preventDefault();
    const typed = String(new FormData(event.currentTarget).get("typed"));
    if (mode === "edit") void decide(asked.resolveInterrupt(true, { editedArgs: typed }));
    else void decide(asked.resolveInterrupt(false, { reason: typed }));
  };

  return (
    <section
      className="approval"
      ref={section}
      tabIndex={-1}
      aria-labelledby={title}
      onKeyDown={({ key }) => key === "Escape" && show("ask")}
    >
      <p className="eyebrow">
        Waiting for you{" "}
        <code>
          <Spans of={card.title} />
        </code>
      </p>
      <h2 id={title}>
        <Spans of={card.question} />
      </h2>
      {mode !== "edit" && (
        <dl>
          {card.arguments?.map(({ name, value }, at) => (
            <div key={at}>
              <dt>{name}</dt>
              <dd>
                <Value of={value} />
              </dd>
            </div>
          ))}
        </dl>
      )}
      {card.preview.length > 0 && (
        <ul className="preview" aria-label="What this would do">
          {card.preview.map(({ kind, text }, at) => (
            <li key={at} data-kind={kind}>
              <Spans of={text} />
            </li>
          ))}
        </ul>
      )}
      {mode === "ask" ? (
        <div className="actions">
          <button className="primary" onClick={() => decide(asked.resolveInterrupt(true))}>
            Allow
          </button>
          {card.choices.includes("always") && (
            <button onClick={() => decide(asked.resolveInterrupt(true, { always: "thread" }))}>
              Always allow
            </button>
          )}
          {card.choices.includes("edit") && <button onClick={() => show("edit")}>Edit</button>}
          <button className="danger" onClick={() => show("deny")}>
            Deny
          </button>
        </div>
      ) : (
        <form onSubmit={submit}>
          {mode === "edit" ? (
            <label>
              Arguments
              <textarea
                name="typed"
                defaultValue={safeJson(layOut(asked.arguments))}
                rows={4}
                spellCheck={false}
                autoFocus
              />
            </label>
          ) : (
            <label>
              Reason, for the model (optional)
              <input name="typed" placeholder="Add a Forest instead" autoComplete="off" autoFocus />
            </label>
          )}
          <div className="actions">
            <button className={mode === "edit" ? "primary" : "danger"}>
              {mode === "edit" ? "Allow as edited" : "Deny"}
            </button>
            <button type="button" onClick={() => show("ask")}>
              Back
            </button>
          </div>
        </form>
      )}
      {problem && (
        <p className="problem" role="alert">
          {safeProse(problem)}
        </p>
      )}
    </section>
  );
}

/** Each kind looks different, so that the text `5` is not taken for the number. */
function Value({ of: value }: { of: ArgumentValue }) {
  if (value.type === "json") return <pre>{value.json}</pre>;
  if (value.type === "text")
    return (
      <pre>
        <q>
          <Spans of={value.text} />
        </q>
      </pre>
    );
  const lines = value.endsWithBreak ? [...value.lines, []] : value.lines;
  return (
    <ol>
      {lines.map((line, at) => (
        <li key={at}>
          <Spans of={line} />
        </li>
      ))}
    </ol>
  );
}

/** JSON on one line, with room to breathe. A line break in JSON is never inside a string. */
function layOut(value: unknown): string {
  return JSON.stringify(value, null, 1).replace(/\n */g, " ");
}
