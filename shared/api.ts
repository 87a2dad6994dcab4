/**
 * The owner's HTTP API, which the page and the `icode serve` commands use. Each request carries
 * `Authorization: Bearer <token>`. Bodies are JSON, and a failure's is an `ApiFailure`.
 */

import type { GuestRole, TerminalInfo } from "./protocol.ts";
import type { ServerText } from "./server-phrases.ts";

export interface ApiFailure {
  /** The cause and the next step, for a person to read. */
  message: string;
}

/** Where a teammate or a phone can find this server. */
export type Reach =
  /** The page's address, with a closing slash. */
  | { url: string }
  /** Nowhere. `advice` says why, and `commands` are exact ways to change that. */
  | { url?: undefined; advice: ServerText; commands: string[] };

export interface ServerStatus {
  version: string;
  pid: number;
  reach: Reach;
  terminals: TerminalInfo[];
}

export interface NewTerminal {
  kind: TerminalInfo["kind"];
  /** The terminal to take the directory and the environment from, where they are not given. Unset: the server. */
  like?: string;
  cwd?: string;
  env?: Record<string, string>;
  /** If a terminal of this kind is already in `cwd`, give that one. */
  reuse?: boolean;
}

export interface Share {
  id: string;
  terminal: string;
  role: GuestRole;
  /** Times since 1970. */
  createdMs: number;
  expiresMs: number;
}

export const SHARE_SECONDS: Record<GuestRole, number> = { view: 24 * 3600, suggest: 24 * 3600, drive: 3600 };
export const MAX_SHARE_SECONDS: number = 365 * 24 * 3600;

/** By method and address, relative to the page. */
export interface Api {
  "GET api/status": { reply: ServerStatus };
  "POST api/stop": { reply: undefined };
  /** Cuts every socket that used the old token, and revokes the drive links, whose holders could read the new one. */
  "POST api/rotate-token": { reply: { token: string; revoked: Share[] } };
  "POST api/terminals": { body: NewTerminal; reply: TerminalInfo };
  /** An empty name brings the session's title back. */
  "PATCH api/terminals/:id": { body: { name: string }; reply: TerminalInfo };
  "DELETE api/terminals/:id": { reply: undefined };
  "GET api/shares": { reply: Share[] };
  /** The token is told this once. Make the link with `linkTo`. */
  "POST api/shares": {
    body: { terminal: string; role: GuestRole; seconds?: number };
    reply: { share: Share; token: string };
  };
  "DELETE api/shares/:id": { reply: Share };
}
