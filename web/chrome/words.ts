import type { Role, Status, TerminalInfo } from "../../shared/protocol.ts";
import { say } from "../words/say.ts";
import type { Message } from "./state.ts";

export const STATES: Record<Status["state"] | Message<"alert">["cause"] | "exited", string> = {
  idle: say("Idle"),
  working: say("Working"),
  needs_you: say("Needs you"),
  failed: say("Failed"),
  done: say("Done"),
  exited: say("Exited"),
};

export const URGENT_FIRST = ["needs_you", "failed", "done"] as const;

export const ROLES: Record<Role, string> = {
  owner: say("Owner"),
  view: say("Viewer"),
  suggest: say("Suggester"),
  drive: say("Driver"),
};

export function folderName(cwd: string): string {
  return cwd.split(/[\\/]/).findLast(Boolean) ?? cwd;
}

export function terminalName({ name, title, kind }: TerminalInfo): string {
  return name || title || (kind === "shell" ? say("Shell") : say("New session"));
}

/** A time of day rather than a countdown, which would need a timer. */
export function until(timeMs: number): string {
  const time = new Date(timeMs);
  const today = time.toDateString() === new Date().toDateString();
  const day = today ? {} : ({ month: "short", day: "numeric" } as const);
  return say("until {0}", time.toLocaleString([], { ...day, hour: "numeric", minute: "2-digit" }));
}
