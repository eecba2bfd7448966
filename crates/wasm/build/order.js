// An order for a module's functions in which similar ones are neighbours. gzip looks back only
// 32 KB, and Rust's generic code has many near copies that are further apart than that.

/** The bytes of a fragment by which functions are compared. */
const FRAGMENT = 6;
/** The bytes of the latest functions, which the next one should resemble. */
const WINDOW = 16_000;
/** A fragment that more functions have says nothing about any of them. */
const COMMON = 100;

/**
 * The place of each function.
 * @param {Buffer[]} bodies
 */
export function placesBySimilarity(bodies) {
  /** @type {Map<number, { owners: number[], inWindow: number }>} */
  const known = new Map();
  const all = bodies.map((body, owner) =>
    Array.from(fragmentsOf(body), (bytes) => {
      const fragment = known.get(bytes) ?? { owners: [], inWindow: 0 };
      known.set(bytes, fragment);
      fragment.owners.push(owner);
      return fragment;
    }),
  );

  /** How much of each function is in the window. */
  const shared = new Float64Array(bodies.length);
  /** @type {(owner: number, change: 1 | -1) => void} */
  const move = (owner, change) => {
    for (const fragment of all[owner]) {
      const wasThere = fragment.inWindow > 0;
      fragment.inWindow += change;
      if (wasThere === fragment.inWindow > 0 || fragment.owners.length > COMMON) continue;
      for (const other of fragment.owners) shared[other] += change / fragment.owners.length ** 0.5;
    }
  };

  const [waiting, places] = [new Set(bodies.keys()), bodies.map(() => 0)];
  /** @type {number[]} */
  const window = [];
  for (let [place, bytes] = [0, 0]; waiting.size > 0; place++) {
    let [next, best] = [0, -Infinity];
    for (const owner of waiting) {
      const likeness = shared[owner] / (all[owner].length + 20);
      if (likeness > best) [next, best] = [owner, likeness];
    }
    waiting.delete(next);
    places[next] = place;
    window.push(next);
    move(next, 1);
    for (bytes += bodies[next].length; bytes > WINDOW && window.length > 1; window.shift()) {
      move(window[0], -1);
      bytes -= bodies[window[0]].length;
    }
  }
  return places;
}

/** @param {Buffer} body */
function fragmentsOf(body) {
  const fragments = new Set();
  for (let at = 0; at + FRAGMENT <= body.length; at++) {
    // Small integers are the quickest keys, and a rare clash does no harm.
    const mixed =
      Math.imul(body.readInt32LE(at), 0x9e37_79b1) ^ body.readInt32LE(at + FRAGMENT - 4);
    fragments.add(Math.imul(mixed, 0x85eb_ca6b) >> 2);
  }
  return fragments;
}
