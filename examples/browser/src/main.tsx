import { indexedDbJournal, memoryJournal } from "countersign";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";

import { App } from "./app";
import "./styles/page.css";
import "./styles/decks.css";
import "./styles/chat.css";
import "./styles/deck.css";

const stored = indexedDbJournal("deck-builder");
const journal = await stored.open().then(() => stored, memoryJournal);

createRoot(document.querySelector("#root") as Element).render(
  <StrictMode>
    <App journal={journal} isStored={journal === stored} />
  </StrictMode>,
);
