import type { ModelDraft } from "../../config/model-draft.ts";
import type { InterfaceSettings } from "../../config/setting-table.ts";

/** All but `add_model` are refused while a turn runs. Each keeps the conversation. */
export type SetupCommand =
  /** Saves a model profile and uses it. */
  | { type: "add_model"; draft: ModelDraft }
  /** By id or name. */
  | { type: "set_model"; model: string }
  | { type: "set_agent"; agent: string }
  /** `path` starts at the working directory. */
  | { type: "chdir"; path: string }
  /** Reads settings, agents, models, memory and addons again. */
  | { type: "reload" }
  /** Answers `untrusted`. */
  | { type: "trust"; hash: string };

export interface Option {
  id: string;
  name: string;
  summary: string;
}

export type SetupEvent =
  /** The user's files have been read. */
  | { type: "configured"; agents: Option[]; models: Option[]; settings: InterfaceSettings }
  /** The project at `path` has content, listed in `text`, which stays off unless it is trusted. */
  | { type: "untrusted"; path: string; text: string; hash: string }
  /** The working directory is gone, and nothing can run before a `chdir`. */
  | { type: "workdir_gone"; cwd: string };
