import type { SessionConfigOption, SessionModeState, SessionUpdate } from "@agentclientprotocol/sdk";
import type { AgentEvent, SessionInfo } from "../agent/protocol.ts";
import type { SkillInfo } from "../agent/skills/protocol.ts";
import { modesOf, type Offered, optionsOf } from "./choices.ts";
import { commandsWith } from "./slash.ts";

/** What the editor shows around the conversation: a fold over events. */
export class Status {
  info: SessionInfo;
  #offered: Offered = { agents: [], models: [] };
  #skills: SkillInfo[] = [];
  /** The latest update of each kind, as JSON. */
  readonly #told = new Map<string, string>();

  constructor(info: SessionInfo) {
    this.info = info;
  }

  get choices(): { modes: SessionModeState; configOptions: SessionConfigOption[] } {
    return { modes: modesOf(this.info), configOptions: optionsOf(this.info, this.#offered) };
  }

  /** Says whether there may be news. */
  apply(event: AgentEvent): boolean {
    if (event.type === "session") this.info = event.session;
    else if (event.type === "configured") this.#offered = event;
    else if (event.type === "skills") this.#skills = event.skills;
    else return false;
    return true;
  }

  /** What has changed since the last time. */
  news(): SessionUpdate[] {
    const all: SessionUpdate[] = [
      { sessionUpdate: "available_commands_update", availableCommands: commandsWith(this.#skills) },
      { sessionUpdate: "current_mode_update", currentModeId: this.info.approval },
      { sessionUpdate: "config_option_update", configOptions: this.choices.configOptions },
      { sessionUpdate: "session_info_update", title: this.info.title || null },
    ];
    return all.filter((update) => {
      const [before, now] = [this.#told.get(update.sessionUpdate), JSON.stringify(update)];
      this.#told.set(update.sessionUpdate, now);
      return now !== before;
    });
  }
}
