// What both agents have: the scripted model, their own tools, and a port on loopback.

import { appendFileSync } from "node:fs";
import { createServer } from "node:http";

import { createOpenAI } from "@ai-sdk/openai";

export const model = createOpenAI().chat("scripted");

/** @type {(call: string, result: string) => Promise<string>} */
async function ran(call, result) {
  appendFileSync(String(process.env.RAN), `${call}\n`);
  return result;
}

/** @type {(input: { env: string }) => Promise<string>} */
export const deploy = ({ env }) => ran(`deploy ${env}`, `deployed ${env}`);

/** @type {(input: { city: string }) => Promise<string>} */
export const getWeather = ({ city }) => ran(`get_weather ${city}`, `sunny in ${city}`);

/** @param {import("node:http").RequestListener} listener */
export function serve(listener) {
  const server = createServer(listener).listen(0, "127.0.0.1", () => {
    const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
    console.error(`Listening on http://127.0.0.1:${port}`);
  });
  // The test holds the other end of standard input, so this ends even if the test is killed.
  process.stdin.on("end", () => process.exit()).resume();
}
