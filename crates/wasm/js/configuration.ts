// A client's options as they are now, and how a change reaches the core.

import type { Core } from "./core/core.js";
import { type CountersignError, fromCore } from "./errors.js";
import { type CheckedTool, checkTool } from "./tools.js";
import { refusing, toJson } from "./json.js";
import {
  type ChatOptions,
  type OptionChanges,
  checkOptions,
  merge,
  settingsOf,
} from "./options.js";

export class Configuration {
  /** The last ones that were valid. */
  options: ChatOptions;
  tools: ReadonlyMap<string, CheckedTool> = new Map();
  /** JSON for src/settings.rs. */
  settings: string;
  /** Why the latest change was refused. */
  fault?: CountersignError;
  /** A refused change counts too, so that an unrelated one does not bring back an old policy. */
  #given: ChatOptions;
  /** JSON for src/rules.rs, as the core has it. */
  #rules?: string;

  constructor(options: ChatOptions) {
    checkOptions(options);
    this.options = this.#given = options;
    this.settings = settingsJson(options);
  }

  /** Gives the policy's warnings. If this throws, no call starts until a later change succeeds. */
  apply(core: Core, changes?: OptionChanges): string[] {
    try {
      if (changes !== undefined) this.#given = merge(this.#given, changes);
      const warnings = this.#adopt(core, this.#given);
      this.fault = undefined;
      return warnings;
    } catch (thrown) {
      this.fault = fromCore(thrown);
      this.#rules = undefined;
      core.halt(this.fault.message);
      throw this.fault;
    }
  }

  #adopt(core: Core, options: ChatOptions): string[] {
    checkOptions(options);
    const settings = settingsJson(options);
    // Its promise fails only if the client is closed first.
    if (settings !== this.settings) core.reconfigure(settings).catch(() => {});
    this.settings = settings;
    const tools = (options.tools ?? []).map((tool) => checkTool(tool, this.tools.get(tool?.name)));
    const written = { tools: tools.map((it) => it.settings), policy: options.policy ?? [] };
    const rules = refusing("invalid-input", () => toJson(written));
    const warnings = rules === this.#rules ? [] : core.setRules(rules);
    core.wantEvents(options.onEvent !== undefined);

    this.tools = new Map(tools.map((checked) => [checked.settings.name, checked]));
    [this.options, this.#rules] = [options, rules];
    return warnings;
  }
}

function settingsJson(options: ChatOptions): string {
  return refusing("invalid-input", () => toJson(settingsOf(options)));
}
