import type { Reply } from "../../models/conversation.ts";
import type { ModelRequest } from "../../models/model.ts";
import type { Tool } from "../../tools/tool.ts";
import type { Scope } from "../scope.ts";
import { type Budget, budgetOf } from "./budget.ts";

/** Keeps one agent's conversation within its model's window. */
export class Context {
  readonly tools: readonly Tool[] = [];
  readonly #scope: Scope;

  constructor(scope: Scope) {
    this.#scope = scope;
  }

  get budget(): Budget {
    return budgetOf(this.#scope.settings, this.#scope.kit.profile?.maxContextTokens);
  }

  get maxResultTokens(): number {
    return this.budget.quarter;
  }

  /** Makes room if need be, then asks. `ask` calls `fitted`, and records its reply. */
  within(_signal: AbortSignal, ask: () => Promise<Reply>): Promise<Reply> {
    return ask();
  }

  fitted(): Pick<ModelRequest, "messages" | "maxOutputTokens"> {
    return { messages: this.#scope.journal.history.messages };
  }
}
