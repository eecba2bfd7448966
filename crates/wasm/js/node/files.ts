import { open, rename, stat, writeFile } from "node:fs/promises";
import { dirname } from "node:path";

/** A journal has conversations in it, so only its owner may read it. */
export const PRIVATE = 0o600;

export function unlessMissing<Result>(work: Promise<Result>): Promise<Result | undefined> {
  return work.catch((error) => (error.code === "ENOENT" ? undefined : Promise.reject(error)));
}

export async function exists(path: string): Promise<boolean> {
  return (await unlessMissing(stat(path))) !== undefined;
}

/** After a crash, the file is as it was or as it is to be. The caller must hold its lock. */
export async function replace(path: string, text: string): Promise<void> {
  await writeFile(`${path}.new`, text, { mode: PRIVATE, flush: true });
  await rename(`${path}.new`, path);
  await syncFolder(dirname(path));
}

/** Makes the folder's list of files durable. Windows has no way to, and no need. */
export async function syncFolder(path: string): Promise<void> {
  if (process.platform === "win32") return;
  const folder = await open(path);
  await folder.sync().finally(() => folder.close());
}
