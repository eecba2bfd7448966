// Who answers: the model, or the script.

import type { ModelLoadError } from "countersign/wllama";
import { useEffect, useState } from "react";

import { save, useSaved } from "./saved";
import { script } from "./script";
import { smolLm } from "./smollm";

type Loading =
  | { stage: "starting" | "ready" }
  | { stage: "downloading"; loaded: number; total: number }
  | { stage: "failed"; code: ModelLoadError["code"] };

const FAILURES: Record<ModelLoadError["code"], string> = {
  download: "The model did not download. Check your connection.",
  "not-a-model": "What was downloaded is not a model, so it was thrown away.",
  storage: "This browser has no room for the model.",
  engine: "The model could not start in this browser.",
};

export function useSource() {
  const name = useSaved("source");
  const [loading, setLoading] = useState<Loading>({ stage: "starting" });
  const [model] = useState(() =>
    smolLm(({ loaded, total }) =>
      setLoading(
        loaded === total ? { stage: "starting" } : { stage: "downloading", loaded, total },
      ),
    ),
  );
  const [load] = useState(() => async () => {
    setLoading({ stage: "starting" });
    try {
      await model.load();
      setLoading({ stage: "ready" });
    } catch (error) {
      if ((error as Error).name === "AbortError") return;
      console.warn(error);
      setLoading({ stage: "failed", code: (error as ModelLoadError).code });
    }
  });
  useEffect(() => {
    if (name !== "model") return;
    void load();
    return () => void model.unload();
  }, [name, model, load]);

  // A turn that comes after a failed download tries it again, and the status must follow.
  const generate: typeof model.generate = (request, signal) => {
    if (loading.stage === "failed") void load();
    return model.generate(request, signal);
  };
  return { name, loading, load, model: name === "model" ? { ...model, generate } : script };
}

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

export function SourceStatus({ source }: { source: ReturnType<typeof useSource> }) {
  const now = source.name === "model" ? source.loading : ({ stage: "script" } as const);
  const isScript = now.stage === "script";
  return (
    <aside className="source" aria-label="Model" data-stage={now.stage}>
      <span role="status">
        {isScript && "Scripted replies"}
        {now.stage === "downloading" && "Downloading"}
        {now.stage === "starting" && "Starting the model…"}
        {now.stage === "ready" && "SmolLM2 360M, in this tab"}
        {now.stage === "failed" && FAILURES[now.code]}
      </span>
      {now.stage === "downloading" && (
        <>
          <progress aria-label="Download" value={now.total ? now.loaded / now.total : undefined} />
          <span>{Math.round(now.loaded / 1e6)} MB</span>
        </>
      )}
      {now.stage === "failed" && (
        <button className="link" onClick={source.load}>
          Try again
        </button>
      )}
      <button className="link" onClick={() => save("source", isScript ? "model" : "script")}>
        {isScript ? "Load the model (386 MB)" : "Use the script"}
      </button>
    </aside>
  );
}
