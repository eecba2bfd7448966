// Mastra, which asks with an interrupt whose metadata holds the call.

import { json } from "node:stream/consumers";

import { MastraAgent } from "@ag-ui/mastra";
import { Mastra } from "@mastra/core";
import { Agent } from "@mastra/core/agent";
import { InMemoryStore } from "@mastra/core/storage";
import { createTool } from "@mastra/core/tools";
import { z } from "zod";

import { deploy, getWeather, model, serve } from "./shared.js";

const assistant = new Agent({
  id: "assistant",
  name: "assistant",
  instructions: "Help.",
  model,
  tools: {
    get_weather: createTool({
      id: "get_weather",
      description: "Tells the weather in a city",
      inputSchema: z.object({ city: z.string() }),
      execute: getWeather,
    }),
    deploy: createTool({
      id: "deploy",
      description: "Deploys to an environment",
      inputSchema: z.object({ env: z.string() }),
      requireApproval: true,
      execute: deploy,
    }),
  },
});
const mastra = new Mastra({ agents: { assistant }, storage: new InMemoryStore() });

serve(async (request, response) => {
  const body = await json(request).catch(() => undefined);
  const input = /** @type {Parameters<MastraAgent["run"]>[0] | undefined} */ (body);
  // The adapter has no server of its own, so refusing a bad request is left to this one.
  if (typeof input?.runId !== "string") return void response.writeHead(400).end();
  const agent = new MastraAgent({ agent: mastra.getAgent("assistant"), resourceId: "user" });
  response.writeHead(200, { "Content-Type": "text/event-stream" });
  agent.run(input).subscribe({
    next: (event) => response.write(`data: ${JSON.stringify(event)}\n\n`),
    error: (error) => {
      console.error(error);
      response.end();
    },
    complete: () => response.end(),
  });
});
