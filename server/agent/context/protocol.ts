import type { Entry } from "../../sessions/entries.ts";

export type ContextCommand =
  /** Summarises all but the recent tail. Refused while a turn runs. */
  | { type: "compact"; instruction: string }
  /** Answers `window_too_small`: writes the size into the model's profile, and picks a failed turn up again. */
  | { type: "set_window"; model: string; tokens: number }
  /** `context_use` answers. */
  | { type: "measure_context" }
  /** Asks for the entries that end with the one of this id. `earlier` answers. */
  | { type: "load_earlier"; tip: number };

export interface ContextUse {
  usedTokens: number;
  windowTokens: number;
  /** Read from the service's cache, in the whole session. */
  cachedTokens: number;
}

export type ContextEvent =
  /** Also follows each reply and each compaction. */
  | ({ type: "context_use" } & ContextUse)
  /** The service named a smaller window than the profile with the id `model` has. */
  | { type: "window_too_small"; model: string; name: string; assumedTokens: number; servedTokens: number }
  /** Oldest first. There are more before them if the first has a parent. */
  | { type: "earlier"; tip: number; entries: readonly Entry[] };
