import { safeText } from "countersign";
import type { CSSProperties } from "react";

import { countCards, deckKey } from "./add-cards";
import { useSaved } from "./saved";

const LAND_HUES: Record<string, number> = {
  Plains: 90,
  Island: 240,
  Swamp: 310,
  Mountain: 35,
  Forest: 150,
};

/** `safeText` needs a client to be ready. */
export function Deck({ thread, isReady }: { thread: string; isReady: boolean }) {
  const names: string[] = JSON.parse(useSaved(deckKey(thread)) ?? "[]");
  return (
    <aside className="deck" aria-labelledby="deck-title">
      <h2 id="deck-title">
        Your deck <span>{countCards(names.length)}</span>
      </h2>
      {names.length === 0 ? (
        <p className="empty">Cards that you allow land here.</p>
      ) : (
        <ul tabIndex={0} aria-labelledby="deck-title">
          {Array.from(Map.groupBy(names, String), ([name, copies]) => (
            <li key={name} style={artFor(name)} data-stacked={copies.length > 1 || undefined}>
              <span className="art" />
              <span className="name">{isReady && safeText(name).map(({ text }) => text)}</span>
              {copies.length > 1 && <span className="copies">×{copies.length}</span>}
            </li>
          ))}
        </ul>
      )}
    </aside>
  );
}

/** Each name has a landscape of its own. */
function artFor(name: string): CSSProperties {
  const hash = [...name].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 99_991, 7);
  const hue = Object.hasOwn(LAND_HUES, name) ? LAND_HUES[name] : (hash * 137) % 360;
  return { "--hue": hue, "--sun": `${25 + (hash % 50)}%` } as CSSProperties;
}
