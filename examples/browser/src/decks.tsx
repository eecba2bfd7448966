// The list of decks. Each is a thread, and the address names the one that is open.

import { type Status, type ThreadInfo, type ThreadsJournal, safeProse } from "countersign";
import { useThreads } from "countersign/react";
import { useRef, useSyncExternalStore } from "react";

import { deckKey } from "./add-cards";
import { useAttempt } from "./attempt";
import { forget } from "./saved";

const BADGES: Partial<Record<Status, string>> = { waiting: "Waiting for you", running: "At work" };

export function useOpenDeck(): string {
  return useSyncExternalStore(onHashChange, () => location.hash.slice(1) || "first");
}

export function Decks({ journal, open }: { journal: ThreadsJournal; open: string }) {
  const list = useThreads(journal);
  const { attempt, refusal } = useAttempt();
  // On a narrow screen, the list is a popover.
  const nav = useRef<HTMLElement>(null);
  const show = (id = crypto.getRandomValues(new Uint32Array(2)).join("-")) => {
    location.hash = id;
    nav.current?.hidePopover();
  };
  async function remove({ id, title }: ThreadInfo) {
    if (!confirm(`Delete “${safeProse(title)}”, with its chat and its cards?`)) return;
    if (await attempt(list.delete(id))) forget(deckKey(id));
  }

  const isNeeded = list.threads.some(({ id, status }) => id !== open && status === "waiting");
  return (
    <>
      <button popoverTarget="decks">
        Decks {isNeeded && <span className="dot" role="img" aria-label="Another is waiting" />}
      </button>
      <nav id="decks" aria-label="Decks" popover="auto" ref={nav}>
        <button onClick={() => show()}>New deck</button>
        <ul>
          {list.threads.map((thread) => (
            <li key={thread.id} aria-current={thread.id === open}>
              <button className="open" onClick={() => show(thread.id)}>
                <bdi>{safeProse(thread.title)}</bdi>
                {BADGES[thread.status] && <small>{BADGES[thread.status]}</small>}
              </button>
              <button
                className="quiet"
                aria-label={`Delete ${safeProse(thread.title)}`}
                onClick={() => remove(thread)}
              >
                ✕
              </button>
            </li>
          ))}
        </ul>
        <p className="problem" role="alert">
          {refusal}
        </p>
      </nav>
    </>
  );
}

function onHashChange(listener: () => void) {
  addEventListener("hashchange", listener);
  return () => removeEventListener("hashchange", listener);
}
