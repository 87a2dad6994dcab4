import { randomBytes } from "node:crypto";
import { EventEmitter } from "node:events";
import { SHARE_SECONDS, type Share } from "../../shared/api.ts";
import type { GuestRole } from "../../shared/protocol.ts";
import type { ServerText } from "../../shared/server-phrases.ts";
import { digest } from "../base/digest.ts";
import { IcodeError, type Problem } from "../base/problem.ts";
import { newToken } from "../config/serve-token.ts";
import type { Audit } from "./audit.ts";
import type { Identity } from "./roles.ts";
import { readShares, type StoredShare, writeShares } from "./share-file.ts";

const MAX_OPEN = 500;
// This many ended links are remembered, so that their holders are told why.
const MAX_ENDED = 100;
const MAX_TIMER_MS = 2 ** 31 - 1;

export type Ending = "revoked" | "expired";

export interface NewShare {
  terminal: string;
  role: GuestRole;
  seconds?: number;
  sessionId?: string;
}

/** The guests' links. Each change is on disk before it is answered. */
export class Shares extends EventEmitter<{ ended: [id: string, why: Ending] }> {
  readonly #folder: string;
  readonly #audit: Audit;
  #all: StoredShare[];
  #timer: NodeJS.Timeout | undefined;

  constructor(folder: string, audit: Audit, warn: (problem: Problem) => void) {
    super();
    this.#folder = folder;
    this.#audit = audit;
    this.#all = readShares(folder, warn);
    this.#review();
  }

  /** Those that still work, oldest first. */
  list(): Share[] {
    return this.#all.filter((share) => !ending(share)).map(describe);
  }

  find(token: string): Identity | Ending | undefined {
    const sha256 = digest(token);
    const share = this.#all.find((each) => each.sha256 === sha256);
    return share && (ending(share) ?? { ...describe(share), sessionId: share.sessionId });
  }

  create({ terminal, role, seconds = SHARE_SECONDS[role], sessionId }: NewShare): { share: Share; token: string } {
    const open = this.#all.filter((share) => !ending(share));
    if (open.length >= MAX_OPEN) {
      throw new IcodeError(
        "too_many_links",
        `${MAX_OPEN} links are open, which is the limit. Revoke one first.` satisfies ServerText,
      );
    }
    const [token, createdMs] = [newToken(), Date.now()];
    const expiresMs = createdMs + Math.round(seconds * 1000);
    const share = { id: randomBytes(4).toString("hex"), terminal, role, createdMs, expiresMs };
    // Before any is forgotten, its sockets must have been told.
    this.#review();
    const all = [
      ...this.#all.filter(ending).slice(-MAX_ENDED),
      ...open,
      { ...share, sessionId, sha256: digest(token) },
    ];
    writeShares(this.#folder, all);
    this.#all = all;
    this.#review();
    this.#audit({ event: "link_made", share: share.id, terminal, role, expiresMs });
    return { share, token };
  }

  /** Ends the open links that fit, and gives them. They end for this run even if saving that then fails. */
  revoke(fits: (share: Share) => boolean): Share[] {
    const ended = this.#all.filter((share) => !ending(share) && fits(share));
    for (const share of ended) {
      const { id, terminal, role, expiresMs } = share;
      share.revoked = true;
      this.#audit({ event: "link_revoked", share: id, terminal, role, expiresMs });
    }
    this.#review();
    if (ended.length) writeShares(this.#folder, this.#all);
    return ended.map(describe);
  }

  /** Announces every link that has ended, and sleeps until the next one does. */
  #review(): void {
    clearTimeout(this.#timer);
    let nextMs = Infinity;
    for (const share of this.#all) {
      const why = ending(share);
      if (why) this.emit("ended", share.id, why);
      else nextMs = Math.min(nextMs, share.expiresMs);
    }
    if (nextMs === Infinity) return;
    this.#timer = setTimeout(() => this.#review(), Math.max(1, Math.min(nextMs - Date.now(), MAX_TIMER_MS))).unref();
  }
}

function ending({ revoked, expiresMs }: StoredShare): Ending | undefined {
  if (revoked) return "revoked";
  return expiresMs <= Date.now() ? "expired" : undefined;
}

function describe({ id, terminal, role, createdMs, expiresMs }: StoredShare): Share {
  return { id, terminal, role, createdMs, expiresMs };
}
