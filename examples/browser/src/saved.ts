// Small values that outlast a reload, and that every tab sees.

import { useSyncExternalStore } from "react";

/** Stands in where the browser refuses storage. */
const unsaved = new Map<string, string>();
const PREFIX = "deck-builder ";

export function read(key: string): string | undefined {
  try {
    return unsaved.get(key) ?? localStorage.getItem(PREFIX + key) ?? undefined;
  } catch {
    return undefined;
  }
}

export function save(key: string, value: string): void {
  try {
    localStorage.setItem(PREFIX + key, value);
    unsaved.delete(key);
  } catch {
    unsaved.set(key, value);
  }
  // The browser tells only the other tabs.
  dispatchEvent(new Event("storage"));
}

export function forget(key: string): void {
  unsaved.delete(key);
  try {
    localStorage.removeItem(PREFIX + key);
  } catch {
    // Then it was never stored.
  }
  dispatchEvent(new Event("storage"));
}

export function useSaved(key: string): string | undefined {
  return useSyncExternalStore(subscribe, () => read(key));
}

function subscribe(listener: () => void) {
  addEventListener("storage", listener);
  return () => removeEventListener("storage", listener);
}
