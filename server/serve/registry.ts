import type { NewTerminal } from "../../shared/api.ts";
import type { TerminalInfo } from "../../shared/protocol.ts";

/** What the API does to a server's terminals. An unknown id, or one terminal too many, throws an `IcodeError`. */
export interface TerminalRegistry {
  list(): TerminalInfo[];
  open(request: NewTerminal): Promise<TerminalInfo>;
  rename(id: string, name: string): TerminalInfo;
  /** Ends its program and forgets it. */
  close(id: string): Promise<void>;
  /** The session that a link made now would cover. Waits for a TUI that is still starting. */
  sessionOf(id: string): Promise<string | undefined>;
  /** Has every TUI, now and later, mask this token. */
  mask(token: string): void;
}
