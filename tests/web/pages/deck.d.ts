import type { Model, Tool } from "countersign";

export const model: Model;
export const tools: Tool[];
