import type { ThreadsJournal } from "countersign";
import { useChat } from "countersign/react";

import { addCards } from "./add-cards";
import { Conversation } from "./conversation";
import { Deck } from "./deck";
import { Decks, useOpenDeck } from "./decks";
import { SourceChoice, SourceStatus, useSource } from "./source";

const instructions = "You help to build a Magic deck.";

export function App({ journal, isStored }: { journal: ThreadsJournal; isStored: boolean }) {
  const threadId = useOpenDeck();
  const source = useSource();
  const chat = useChat({ model: source.model, tools: [addCards], instructions, journal, threadId });

  return (
    <div className="page">
      <header>
        <h1>
          Countersign <span>deck builder</span>
        </h1>
        <Decks journal={journal} open={threadId} />
      </header>
      <main className="chat" data-status={chat.status}>
        {!isStored && (
          <p className="banner problem" role="alert">
            This browser is not letting the page save, so your chats will be gone after a reload.
          </p>
        )}
        {source.name ? <Conversation key={threadId} chat={chat} /> : <SourceChoice />}
      </main>
      <Deck thread={threadId} isReady={chat.client !== undefined} />
      {source.name && <SourceStatus source={source} />}
    </div>
  );
}
