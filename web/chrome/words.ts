import type { Role, Status, TerminalInfo } from "../../shared/protocol.ts";
import type { Message } from "./state.ts";

export const STATES: Record<Status["state"] | Message<"alert">["cause"] | "exited", string> = {
  idle: "Idle",
  working: "Working",
  needs_you: "Needs you",
  failed: "Failed",
  done: "Done",
  exited: "Exited",
};

export const URGENT_FIRST = ["needs_you", "failed", "done"] as const;

export const ROLES: Record<Role, string> = { owner: "Owner", view: "Viewer", suggest: "Suggester", drive: "Driver" };

export function folderName(cwd: string): string {
  return cwd.split(/[\\/]/).findLast(Boolean) ?? cwd;
}

export function terminalName({ name, title, kind }: TerminalInfo): string {
  return name || title || (kind === "shell" ? "Shell" : "New session");
}

/** A time of day rather than a countdown, which would need a timer. */
export function until(timeMs: number): string {
  const time = new Date(timeMs);
  const today = time.toDateString() === new Date().toDateString();
  const day = today ? {} : ({ month: "short", day: "numeric" } as const);
  return `until ${time.toLocaleString([], { ...day, hour: "numeric", minute: "2-digit" })}`;
}
