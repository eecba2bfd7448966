// Who answers: the model, or the script.

import { useEffect, useSyncExternalStore } from "react";

import type { Writer } from "./adapter";
import { read, save, useSaved } from "./saved";
import { writeScript } from "./script";

type Loading =
  | { stage: "starting" | "ready" }
  | { stage: "downloading"; loaded: number; total: number }
  | { stage: "failed"; problem: string };

let loading: Loading = { stage: "starting" };
let model: Promise<Writer> | undefined;
const listeners = new Set<() => void>();

function report(next: Loading) {
  loading = next;
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

async function load(): Promise<Writer> {
  report({ stage: "starting" });
  try {
    const { loadModel } = await import("./model");
    const writer = await loadModel((loaded, total) =>
      report(loaded < total ? { stage: "downloading", loaded, total } : { stage: "starting" }),
    );
    report({ stage: "ready" });
    return writer;
  } catch (error) {
    model = undefined;
    report({ stage: "failed", problem: error instanceof Error ? error.message : String(error) });
    throw error;
  }
}

// The status line shows a failure.
const preload = () => void (model ??= load()).catch(() => {});

/** A run that comes before the model is ready waits for it. */
export const write: Writer = async function* (messages, signal) {
  const writer = read("source") === "model" ? await (model ??= load()) : writeScript;
  yield* writer(messages, signal);
};

export function SourceChoice() {
  return (
    <section className="choice" aria-labelledby="choice-title">
      <h2 id="choice-title">A model proposes. You countersign.</h2>
      <p>
        A small language model builds a card deck with you, and adds nothing until you allow it. The
        model, the tool and the approvals all run in this tab, with no server.
      </p>
      <button className="primary" onClick={() => save("source", "model")}>
        Load the model <small>SmolLM2 360M · 386 MB, just once</small>
      </button>
      <button onClick={() => save("source", "script")}>
        Take a quick look <small>Scripted replies, no model</small>
      </button>
    </section>
  );
}

export function SourceStatus() {
  const isModel = useSaved("source") === "model";
  const now = useSyncExternalStore(subscribe, () => loading);
  useEffect(() => (isModel ? preload() : undefined), [isModel]);

  const megabytes = (bytes: number) => Math.round(bytes / 1e6);
  return (
    <div className="source" data-stage={isModel ? now.stage : "script"}>
      <span role="status">
        {!isModel && "Scripted replies, no model"}
        {isModel && now.stage === "downloading" && "Downloading the model"}
        {isModel && now.stage === "starting" && "Starting the model…"}
        {isModel && now.stage === "ready" && "SmolLM2 360M, running in this tab"}
        {isModel && now.stage === "failed" && `The model did not load: ${now.problem}`}
      </span>
      {isModel && now.stage === "downloading" && (
        <>
          <progress aria-label="Download" value={now.loaded} max={now.total} />
          <span>
            {megabytes(now.loaded)} of {megabytes(now.total)} MB
          </span>
        </>
      )}
      {isModel && now.stage === "failed" && (
        <button className="link" onClick={preload}>
          Try again
        </button>
      )}
      <button className="link" onClick={() => save("source", isModel ? "script" : "model")}>
        {isModel ? "Use the script" : "Load the model (386 MB)"}
      </button>
    </div>
  );
}
