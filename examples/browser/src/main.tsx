import { indexedDbJournal, loadWasm } from "countersign";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";

import { App } from "./app";
import "./styles/page.css";
import "./styles/chat.css";
import "./styles/approval.css";
import "./styles/deck.css";

const journal = indexedDbJournal("deck-builder");
// The deck is drawn with `safeText`, which needs the module.
const [loadProblem, storageProblem] = await Promise.all(
  [loadWasm(), journal.open()].map((step) =>
    step.then(
      () => undefined,
      (error: Error) => error.message,
    ),
  ),
);

createRoot(document.querySelector("#root") as Element).render(
  <StrictMode>
    {loadProblem ? (
      <p className="problem" role="alert">
        Failed: {loadProblem}.
      </p>
    ) : (
      <App journal={storageProblem ? undefined : journal} storageProblem={storageProblem} />
    )}
  </StrictMode>,
);
