import type { Connection } from "./connection.js";
import { CountersignError, describe } from "./errors.js";
import { startTimer } from "./timer.js";

export interface FetchOptions {
  /** A function is called for each run, so it can renew a token. */
  headers?: HeadersInit | (() => HeadersInit | Promise<HeadersInit>);
  credentials?: RequestCredentials;
  /** Milliseconds for which the agent may be silent. The default is five minutes. */
  timeout?: number;
  fetch?: typeof fetch;
}

const LONGEST_QUOTE = 300;

/** A connection to an AG-UI endpoint, which may answer in SSE, NDJSON or protobuf. */
export function fetchConnection(url: string | URL, options: FetchOptions = {}): Connection {
  const { credentials, timeout = 300_000 } = options;
  return {
    async connect(_messages, _data, signal, { body }) {
      const address = resolve(url);
      const headers = await headersOf(options);
      const silence = new AbortController();
      const complain = () => silence.abort(new Error(`it was silent for ${timeout / 1000} s`));
      let stopTimer = startTimer(timeout, complain);
      const failure = (problem: string) => {
        stopTimer();
        const text = redact(problem, address, headers).slice(0, LONGEST_QUOTE);
        return new Error(`${address.origin}${address.pathname}: ${text}`);
      };

      const response = await (options.fetch ?? fetch)(address, {
        method: "POST",
        headers,
        body,
        credentials,
        // A redirect would send the conversation to somewhere that nobody named.
        redirect: "error",
        signal: AbortSignal.any([signal, silence.signal]),
      }).catch((thrown: unknown) => Promise.reject(failure(describe(thrown))));
      const reader = response.body?.getReader();
      if (!response.ok || !reader) {
        const start = await reader?.read().catch(() => undefined);
        void reader?.cancel().catch(() => {});
        throw failure(`status ${response.status} ${new TextDecoder().decode(start?.value)}`.trim());
      }

      const watched = new ReadableStream<Uint8Array>({
        async pull(stream) {
          const read = await reader.read().catch((why) => Promise.reject(failure(describe(why))));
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

/** A failure is stored, and a server may quote the credentials that it refuses. */
function redact(text: string, address: URL, headers: Headers): string {
  const secrets = [...address.searchParams.values(), address.search];
  headers.forEach((value, name) => {
    if (name !== "accept" && name !== "content-type") secrets.push(...value.split(/[ ;]+/));
  });
  const long = secrets
    .filter((secret) => secret.length >= 7)
    .toSorted((a, b) => b.length - a.length);
  return long.reduce((hidden, secret) => hidden.replaceAll(secret, "[redacted]"), text);
}
