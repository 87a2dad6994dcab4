import type { Share } from "../../shared/api.ts";

/** Who a token belongs to. `sessionId` is the session that the terminal showed when it was shared; a shell has none. */
export type Identity = { role: "owner" } | (Share & { sessionId?: string });

/** A line of the audit log, less its time. `who` is a name that the person chose; `share` says which link they had. */
export type AuditEvent = { terminal?: string; who?: string; share?: string } & (
  | { event: "joined" | "left"; role: Identity["role"]; address?: string }
  | { event: "link_made" | "link_revoked"; role: Identity["role"]; expiresMs: number }
  | { event: "token_rotated" }
  | { event: "suggestion_accepted"; edited: boolean; from: string; fromShare: string }
  | { event: "approval_answered"; approved: boolean; subject: string }
);
