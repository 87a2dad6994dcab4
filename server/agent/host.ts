import type { Choices, CoreOptions, Emit, Wanted } from "./protocol.ts";
import type { Session } from "./session.ts";

/** What commands act on. */
export interface Host {
  readonly options: CoreOptions;
  readonly choices: Choices;
  readonly emit: Emit;
  readonly session: Session;
  /** Interrupts and closes the open session, and opens this one. If it cannot be opened, nothing changes. */
  open(wanted: Wanted): Promise<void>;
}

/** One for each command of a union. They run one at a time, so long work goes through `Session.work`. */
export type Handlers<Commands extends { type: string }> = {
  [Type in Commands["type"]]: (command: Commands & { type: Type }, host: Host) => void | Promise<void>;
};
