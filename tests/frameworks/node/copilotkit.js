// CopilotKit's runtime, which asks with an interrupt, and gives its model the answer as the result.

import { BuiltInAgent, CopilotRuntime, defineTool } from "@copilotkit/runtime/v2";
import { createCopilotNodeListener } from "@copilotkit/runtime/v2/node";
import { z } from "zod";

import { getWeather, model, serve } from "./shared.js";

const assistant = new BuiltInAgent({
  model,
  tools: [
    defineTool({
      name: "get_weather",
      description: "Tells the weather in a city",
      parameters: z.object({ city: z.string() }),
      execute: getWeather,
    }),
    defineTool({
      name: "deploy",
      description: "Deploys to an environment",
      parameters: z.object({ env: z.string() }),
      interrupt: true,
    }),
  ],
});
serve(createCopilotNodeListener({ runtime: new CopilotRuntime({ agents: { assistant } }) }));
