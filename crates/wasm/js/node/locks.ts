// Locks between processes that end with their holder, however it dies.
//
// Node.js has no `flock`, and a process id in a file may since have gone to another process, as it
// does whenever a container restarts. So a holder listens on a socket, which the system closes.

import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { realpathSync, rmSync } from "node:fs";
import { readdir, rename, rm, symlink } from "node:fs/promises";
import { type Server, connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

type Release = () => void;

/** A socket's path may be 103 bytes long on macOS, and a name here takes 42 of them. */
const LONGEST_FOLDER = 60;
const PATIENCE = 60_000;

export class Locks {
  readonly folder: string;
  /** The last work that waits for each lock, so that this process never competes with itself. */
  readonly #queues = new Map<string, Promise<unknown>>();

  constructor(folder: string) {
    this.folder = folder;
  }

  /** Gives nothing if someone else has the lock. */
  take(name: string): Promise<Release | undefined> {
    return this.#inTurn(name, async () => {
      // Two that ask at the same moment both give way, and then one comes back first.
      for (let tries = 0; tries < 4; tries++) {
        if (tries > 0) await sleep(Math.random() * 10 * tries);
        const release = await this.#try(name);
        if (release) return release;
      }
      return undefined;
    });
  }

  /** Waits for the lock, and holds it while `work` lasts. */
  hold<Result>(name: string, work: () => Promise<Result>): Promise<Result> {
    return this.#inTurn(name, async () => {
      const start = performance.now();
      for (let tries = 1; performance.now() - start < PATIENCE; tries++) {
        const release = await this.#try(name);
        if (release) return work().finally(release);
        await sleep(Math.random() * Math.min(5 * tries, 100));
      }
      throw new Error(`another process has held a lock in ${this.folder} for a minute; end it`);
    });
  }

  #inTurn<Result>(name: string, work: () => Promise<Result>): Promise<Result> {
    const result = (this.#queues.get(name) ?? Promise.resolve()).then(work);
    const forget = () => this.#queues.get(name) === done && this.#queues.delete(name);
    const done: Promise<unknown> = result.then(forget, forget);
    this.#queues.set(name, done);
    return result;
  }

  #try(name: string): Promise<Release | undefined> {
    if (process.platform === "win32")
      return takePipe(digest(`${realpathSync.native(this.folder)} ${name}`));
    return throughShortPath(this.folder, (near) => takeSocket(this.folder, near, digest(name)));
  }
}

/**
 * Puts up a socket, and only then looks for others, so of any two at least one sees the other. No
 * name is used twice, so anyone may remove a dead socket.
 */
async function takeSocket(
  folder: string,
  near: string,
  lock: string,
): Promise<Release | undefined> {
  const unique = randomBytes(8).toString("hex");
  const own = `${lock}.${unique}`;
  // Before it listens, a socket looks dead. So it gets its real name afterwards.
  const server = await listen(join(near, unique));
  const release = () => {
    server.close();
    rmSync(join(folder, own), { force: true });
  };
  try {
    await rename(join(folder, unique), join(folder, own));
    for (const other of await readdir(folder)) {
      if (other === own || !other.startsWith(lock)) continue;
      if (await isAlive(join(near, other))) return void release();
      await rm(join(folder, other), { force: true });
    }
    return release;
  } catch (thrown) {
    release();
    throw thrown;
  }
}

/** On Windows, only one can listen on a name. */
async function takePipe(lock: string): Promise<Release | undefined> {
  try {
    const server = await listen(String.raw`\\.\pipe\countersign-${lock}`);
    return () => void server.close();
  } catch (thrown) {
    if (Object(thrown).code === "EADDRINUSE") return undefined;
    throw thrown;
  }
}

async function listen(path: string): Promise<Server> {
  // In a cluster, a socket that is not exclusive would belong to the primary.
  const server = createServer((visitor) => visitor.destroy()).listen({ path, exclusive: true });
  await once(server, "listening");
  return server.unref();
}

/** Any doubt means that it is, as when a holder is too busy to accept. */
async function isAlive(path: string): Promise<boolean> {
  const socket = connect(path);
  try {
    await once(socket, "connect");
    return true;
  } catch (thrown) {
    return !["ECONNREFUSED", "ENOENT"].includes(Object(thrown).code);
  } finally {
    socket.destroy();
  }
}

async function throughShortPath<Result>(
  folder: string,
  work: (near: string) => Promise<Result>,
): Promise<Result> {
  if (Buffer.byteLength(folder) <= LONGEST_FOLDER) return work(folder);
  const name = `cs-${randomBytes(6).toString("hex")}`;
  const link = join(
    Buffer.byteLength(join(tmpdir(), name)) > LONGEST_FOLDER ? "/tmp" : tmpdir(),
    name,
  );
  await symlink(folder, link);
  return work(link).finally(() => rm(link, { force: true }));
}

function digest(name: string): string {
  return createHash("sha256").update(name).digest("hex").slice(0, 24);
}
