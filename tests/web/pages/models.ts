// Compiled and never run: `aiSdk` takes each model that people have.

import { anthropic } from "@ai-sdk/anthropic";
import type { LanguageModelV4 } from "@ai-sdk/provider";
import { browserAI } from "@browser-ai/core";
import { transformersJS } from "@browser-ai/transformers-js";
import { webLLM } from "@browser-ai/web-llm";
import type { LanguageModel } from "ai";
import { aiSdk } from "countersign/ai-sdk";
import type { LanguageModelV2 } from "provider-v2";
import type { LanguageModelV3 } from "provider-v3";

declare const any: LanguageModel | LanguageModelV2 | LanguageModelV3 | LanguageModelV4;
aiSdk(any);
aiSdk(browserAI());
aiSdk(transformersJS("HuggingFaceTB/SmolLM2-360M-Instruct"));
aiSdk(webLLM("Qwen3-1.7B-q4f16_1-MLC"), { contextSize: 4096 });
aiSdk(anthropic("a"), { providerOptions: { anthropic: { thinking: { type: "adaptive" } } } });
// @ts-expect-error -- a provider is not a model
aiSdk(anthropic);
