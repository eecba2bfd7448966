// A client's options as they are now, and how a change reaches the core.

import type { Connection } from "./connection.js";
import type { Core } from "./core/core.js";
import { type CountersignError, fromCore } from "./errors.js";
import { type CheckedTool, checkTool } from "./tools.js";
import { refusing, toJson } from "./json.js";
import {
  type ChatOptions,
  type OptionChanges,
  checkOptions,
  connectionOf,
  merge,
  settingsOf,
  threadOf,
} from "./options.js";

export class Configuration {
  /** The last ones that were valid. */
  options!: ChatOptions;
  connection!: Connection;
  readonly thread: ReturnType<typeof threadOf>;
  tools: ReadonlyMap<string, CheckedTool> = new Map();
  /** JSON for src/settings.rs. */
  settings = "";
  /** Why the latest change was refused. */
  fault?: CountersignError;
  /** A refused change counts too, so that an unrelated one does not bring back an old policy. */
  #given: ChatOptions;
  /** JSON for src/rules.rs, and the core that has it. */
  #rules?: { json: string; core?: Core };

  constructor(options: ChatOptions) {
    this.#given = options;
    this.apply(undefined);
    this.thread = threadOf(options);
  }

  /**
   * Gives the policy's warnings. If this throws, no call starts until a later change succeeds. With
   * no core yet, it checks only what JavaScript can.
   */
  apply(core: Core | undefined, changes?: OptionChanges): string[] {
    try {
      if (changes !== undefined) this.#given = merge(this.#given, changes);
      const warnings = this.#adopt(core, this.#given);
      this.fault = undefined;
      return warnings;
    } catch (thrown) {
      this.fault = fromCore(thrown);
      this.#rules = undefined;
      core?.halt(this.fault.message);
      throw this.fault;
    }
  }

  #adopt(core: Core | undefined, options: ChatOptions): string[] {
    checkOptions(options);
    const connection = connectionOf(options);
    const settings = refusing("invalid-input", () => toJson(settingsOf(options)));
    // Its promise fails only if the client is closed first.
    if (settings !== this.settings) core?.reconfigure(settings).catch(() => {});
    this.settings = settings;
    const tools = (options.tools ?? []).map((tool) => checkTool(tool, this.tools.get(tool?.name)));
    const written = { tools: tools.map((it) => it.settings), policy: options.policy ?? [] };
    const rules = refusing("invalid-input", () => toJson(written));
    const isSet = rules === this.#rules?.json && core === this.#rules.core;
    const warnings = !core || isSet ? [] : core.setRules(rules);
    core?.wantEvents(options.onEvent !== undefined);

    this.tools = new Map(tools.map((checked) => [checked.settings.name, checked]));
    [this.options, this.connection, this.#rules] = [options, connection, { json: rules, core }];
    return warnings;
  }
}
