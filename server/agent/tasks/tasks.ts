import { IcodeError } from "../../base/problem.ts";
import { createToolbox } from "../../tools/builtins.ts";
import type { Tool } from "../../tools/tool.ts";
import type { Toolbox } from "../../tools/toolbox.ts";
import type { Attached } from "../queue.ts";
import type { Scope } from "../scope.ts";

/** What the session's tools keep going beyond one call, and beyond a change of agent, model or directory. */
export class Tasks {
  readonly #session: Scope;

  constructor(session: Scope) {
    this.#session = session;
  }

  /** For the session's own scope, or a sub-agent's. Only a sub-agent's toolbox is ever closed by its user. */
  toolbox(scope: Scope, subAgents: readonly Tool[] = []): Toolbox {
    const options = scope.toolboxOptions;
    return createToolbox({ ...options, extraTools: [...subAgents, ...options.extraTools] });
  }

  /** Ends the processes that a dead icode left running in this session. */
  async endLeftovers(): Promise<void> {}

  /** Copies a prompt's files into the session, checking and scaling the images. */
  async attach(_paths: string[]): Promise<Attached> {
    throw new IcodeError("no_vision", "This model cannot see images.");
  }

  /** What to tell the model before its next request. */
  notices(_atPrompt: boolean): string[] {
    return [];
  }

  /** A message has been queued. */
  wake(): void {}

  close(): Promise<void> {
    return this.#session.toolbox.close();
  }
}
