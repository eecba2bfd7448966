import { indexedDbJournal } from "countersign";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";

import { App } from "./app";
import "./styles/page.css";
import "./styles/chat.css";
import "./styles/approval.css";
import "./styles/deck.css";

const journal = indexedDbJournal("deck-builder");
const storageProblem = await journal.open().then(
  () => undefined,
  (error: Error) => error.message,
);

createRoot(document.querySelector("#root") as Element).render(
  <StrictMode>
    <App journal={storageProblem ? undefined : journal} storageProblem={storageProblem} />
  </StrictMode>,
);
