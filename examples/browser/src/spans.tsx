import type { SafeText } from "countersign";

/** Text in which the names of hidden characters stand out. */
export function Spans({ of }: { of: SafeText }) {
  return of.map(({ text, hidden }, at) => (hidden ? <mark key={at}>{text}</mark> : text));
}
