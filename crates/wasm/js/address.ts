// What may be said, and stored, of an agent's URL. Any part of it can be a credential.

import { hideSecrets, isPlainWord } from "./core/core.js";

// Identities are stored, so what they spell out and leave out can never change.
const SPELLED_OUT = /^([a-z]{0,11}|v\d)$/;
const CREDENTIAL_NAME = /key|token|secret|pass|auth|sig|credential/i;

/** The origin, and as much of the path as is plain words. The module must be loaded. */
export function shown({ origin, pathname }: URL): string {
  const parts = pathname.split("/").map((part) => (isPlainWord(part) ? part : "[hidden]"));
  return origin + parts.join("/");
}

/** Differs between the agents of one server, and stays the same when a key is renewed. */
export function identityOf({ origin, pathname, searchParams }: URL): string {
  const path = pathname.split("/").filter(Boolean);
  const query = Array.from(searchParams).filter(([name]) => !CREDENTIAL_NAME.test(name));
  return [
    origin,
    ...path.map((part) => `/${SPELLED_OUT.test(part) ? part : fingerprint(part)}`),
    ...query.map((pair) => `?${fingerprint(pair.join("="))}`),
  ].join("");
}

/** A failure is stored, and a server may quote the credentials that it refuses. */
export function quote(text: string, { pathname, search }: URL, headers: Headers): string {
  const path = pathname.split("/").filter((part) => !isPlainWord(part));
  const query = search.split(/^\?|&/).map((pair) => pair.slice(pair.indexOf("=") + 1));
  const values: string[] = [];
  headers.forEach((value, name) => {
    if (name !== "accept" && name !== "content-type") values.push(value, ...value.split(/[ ;,]+/));
  });
  return hideSecrets(text, [...path, ...query], values);
}

/** FNV-1a. A short part gets one byte, which so many guesses share that it confirms none. */
function fingerprint(part: string): string {
  const bytes = new TextEncoder().encode(part);
  const hash = bytes.reduce((sum, byte) => Math.imul(sum ^ byte, 0x0100_0193), 0x811c_9dc5) >>> 0;
  return `~${(part.length < 20 ? hash & 0xff : hash).toString(16)}`;
}
