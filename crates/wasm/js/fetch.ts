import { identityOf, quote, shown } from "./address.js";
import type { Connection } from "./connection.js";
import { CountersignError, describe } from "./errors.js";
import { loadWasm } from "./load.js";
import { loadProtobuf, namesProtobuf } from "./protobuf.js";
import { startTimer } from "./timer.js";

export interface FetchOptions {
  /** A function is called for each run, so it can renew a token. */
  headers?: HeadersInit | (() => HeadersInit | Promise<HeadersInit>);
  credentials?: RequestCredentials;
  /** Milliseconds for which the agent may be silent. The default is five minutes. */
  timeout?: number;
  /** Replaces the identity that is made from the URL, as when a header chooses the agent. */
  identity?: string;
  fetch?: typeof fetch;
}

const OPTIONS = ["headers", "credentials", "timeout", "identity", "fetch"];

/** A connection to an AG-UI endpoint, which may answer in SSE, NDJSON or protobuf. */
export function fetchConnection(url: string | URL, options: FetchOptions = {}): Connection {
  check(options);
  const { credentials, timeout = 300_000 } = options;
  return {
    get identity() {
      const base = globalThis.location?.href;
      return (
        options.identity ?? (URL.canParse(url, base) ? identityOf(new URL(url, base)) : undefined)
      );
    },

    async connect(_messages, _data, signal, { body }) {
      await loadWasm();
      const address = resolve(url);
      const headers = await headersOf(options);
      // The reply waits for the same load, and reports its failure.
      if (namesProtobuf(headers.get("accept"))) loadProtobuf().catch(() => {});
      const silence = new AbortController();
      const complain = () => silence.abort(new Error(`it was silent for ${timeout / 1000} s`));
      let stopTimer = startTimer(timeout, complain);
      const failure = (problem: string, text: string) => {
        stopTimer();
        return new Error(`${shown(address)}: ${problem}${quote(text, address, headers)}`.trim());
      };
      const lost = (thrown: unknown) => Promise.reject(failure("", describe(thrown)));

      const response = await (options.fetch ?? fetch)(address, {
        method: "POST",
        headers,
        body,
        credentials,
        // A redirect would send the conversation to somewhere that nobody named.
        redirect: "error",
        signal: AbortSignal.any([signal, silence.signal]),
      }).catch(lost);
      const reader = response.body?.getReader();
      if (!response.ok || !reader) {
        const start = await reader?.read().catch(() => undefined);
        void reader?.cancel().catch(() => {});
        throw failure(`status ${response.status} `, new TextDecoder().decode(start?.value));
      }

      const watched = new ReadableStream<Uint8Array>({
        async pull(stream) {
          const read = await reader.read().catch(lost);
          stopTimer();
          if (read.done) return stream.close();
          stream.enqueue(read.value);
          stopTimer = startTimer(timeout, complain);
        },
        cancel() {
          stopTimer();
          return reader.cancel();
        },
      });
      return new Response(watched, { headers: response.headers });
    },
  };
}

function resolve(url: string | URL): URL {
  const base = globalThis.location?.href;
  const address = URL.canParse(url, base) ? new URL(url, base) : undefined;
  if (!address || address.username || address.password) {
    const problem = "the agent's URL is not valid; give a whole one, with credentials in `headers`";
    throw new CountersignError("invalid-input", problem);
  }
  return address;
}

async function headersOf({ headers: given }: FetchOptions): Promise<Headers> {
  const init = typeof given === "function" ? await given() : given;
  let headers;
  try {
    headers = new Headers(init);
  } catch {
    // The platform's own error quotes the value.
    throw new TypeError("a header has a name or a value that HTTP does not allow");
  }
  headers.set("content-type", "application/json");
  if (!headers.has("accept")) headers.set("accept", "text/event-stream");
  return headers;
}

/** An option that is ignored may be the one that carries a credential. */
function check(options: FetchOptions): void {
  const stray = Object.keys(options).find((name) => !OPTIONS.includes(name));
  const { timeout = 1, identity = "" } = options;
  const problem =
    (stray !== undefined && `has no option \`${stray}\`; the options are ${OPTIONS.join(", ")}`) ||
    (!(typeof timeout === "number" && timeout > 0) && "needs a `timeout` above 0") ||
    (typeof identity !== "string" && "needs a string for `identity`");
  if (problem) throw new CountersignError("invalid-input", `fetchConnection ${problem}`);
}
