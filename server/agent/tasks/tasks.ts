import { createToolbox } from "../../tools/builtins.ts";
import { counted, cutLine } from "../../tools/cap.ts";
import { AgentState, SessionState } from "../../tools/state.ts";
import type { Tool } from "../../tools/tool.ts";
import type { Toolbox, ToolboxOptions } from "../../tools/toolbox.ts";
import { textTokens } from "../context/tokens.ts";
import { forEditor } from "../editor/equip.ts";
import type { Attached } from "../queue.ts";
import type { Scope } from "../scope.ts";

const MAX_NAME_CHARS = 60;

/** What the session's tools keep going beyond one call, and beyond a change of agent, model or directory. */
export class Tasks {
  readonly state: SessionState;
  readonly #session: Scope;
  readonly #main: AgentState;

  constructor(session: Scope) {
    this.#session = session;
    this.state = new SessionState(session.folder, session.emit);
    this.#main = new AgentState(this.state);
  }

  /** By path, the stamp that each file had when the session's own agent last saw it. */
  get seen(): Map<string, string> {
    return this.#main.seen;
  }

  get hasBackground(): boolean {
    return this.state.background.commands.length > 0;
  }

  /** For the session's own scope, or a sub-agent's. Only a sub-agent's toolbox is ever closed by its user. */
  toolbox(scope: Scope, subAgents: readonly Tool[] = []): Toolbox {
    const { agent, extraTools, ...rest } = scope.toolboxOptions;
    const { node, editor, frontEnd } = scope.options;
    const canAsk = (node ?? editor)?.canAsk ?? frontEnd === "tui";
    const builtins = agent.tools.builtins.filter((kind) => canAsk || kind !== "ask_user");
    const options: ToolboxOptions = {
      ...rest,
      agent: { ...agent, tools: { ...agent.tools, builtins } },
      extraTools: [...subAgents, ...extraTools],
      contextShare: (text) => textTokens(text) / scope.context.maxResultTokens,
    };
    const state = scope === this.#session ? this.#main : new AgentState(this.state);
    return createToolbox(editor ? forEditor(options, editor) : options, state);
  }

  /** Ends the processes that a dead icode left running in this session. */
  async endLeftovers(): Promise<void> {
    if (await this.state.record.endLeftovers())
      this.#main.inbox.post("icode restarted. No earlier command is running now.");
  }

  /** Copies a prompt's files into the session, checking and scaling the images. */
  async attach(paths: string[]): Promise<Attached> {
    return (await import("./attach.ts")).attach(paths, this.#session.toolboxOptions);
  }

  /** What to tell the model before its next request. */
  notices(atPrompt: boolean): string[] {
    const { inbox } = this.#main;
    inbox.hasMessage = false;
    if (atPrompt) this.state.searchesThisTurn = 0;
    return [...inbox.news.splice(0), ...(atPrompt ? this.state.background.reminder() : [])];
  }

  /** A message has been queued. */
  wake(): void {
    this.#main.inbox.knock();
  }

  /** The turns from this time on are being discarded, so the model will know nothing of what they started. */
  async stopSince(atMs: number): Promise<void> {
    const { background } = this.state;
    const discarded = background.commands.filter(({ startedMs }) => startedMs >= atMs);
    await Promise.all(discarded.map(({ pid }) => background.stop(pid)));
  }

  async close(): Promise<void> {
    const names = this.state.background.commands.map(({ command }) => cutLine(command, MAX_NAME_CHARS));
    await this.stopSince(0);
    await this.#main.processes.stopAll();
    // The interface asks first.
    if (names.length === 0 || this.#session.options.frontEnd === "tui") return;
    const message = `Stopped ${counted(names.length, "background command")} as the run ended: ${names.join("; ")}`;
    this.#session.emit({ type: "warning", problem: { code: "background_stopped", message } });
  }
}
