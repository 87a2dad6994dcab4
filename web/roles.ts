import type { Role } from "../shared/protocol.ts";

export function mayType(role: Role): boolean {
  return role === "owner" || role === "drive";
}
