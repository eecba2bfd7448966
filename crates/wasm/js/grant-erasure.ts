// Taking a deleted thread's grants out of the journal's list of grants.

interface StoredRecord {
  v: number;
  at: number;
  entry?: {
    /** `arguments` is null only if it covers any, so a grant with a condition counts too. */
    granted?: { id: string; arguments: unknown; thread: { id: string } | null };
    decided?: { grant?: string };
  };
}

/**
 * Gives the writes, by position, that erase the grants which were for the thread alone, or were
 * given in it and hold a call's arguments. Clients keep their place in the list, so nothing moves:
 * a revocation replaces each grant, and another at the end tells those that have already read it.
 */
export function erasures(thread: string, records: string[], grants: string[]): [number, string][] {
  const given = new Set(records.map((text) => read(text)?.entry?.decided?.grant));
  const writes: [number, string][] = [];
  let end = grants.length;
  for (const [position, text] of grants.entries()) {
    const { v, at, entry } = read(text) ?? {};
    if (!entry?.granted) continue;
    const { id, arguments: exact, thread: own } = entry.granted;
    if (own ? own.id !== thread : !(exact && given.has(id))) continue;
    const revocation = JSON.stringify({ v, at, entry: { revoked: { id } } });
    writes.push([position, revocation], [end++, revocation]);
  }
  return writes;
}

/** A thread that is damaged can still be deleted. */
function read(text: string): StoredRecord | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
