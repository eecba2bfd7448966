import { approve } from "./approve.js";

// oxlint-disable-next-line unicorn/require-post-message-target-origin -- a worker has none
postMessage(await approve().catch(String));
