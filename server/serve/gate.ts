import { createHash, timingSafeEqual } from "node:crypto";
import type { IncomingHttpHeaders } from "node:http";
import { isIP } from "node:net";
import { hostname } from "node:os";
import type { Refusal } from "../../shared/protocol.ts";
import { refusal } from "./refusals.ts";

/** Decides who gets in, for every route and every socket. Each check gives a refusal, or undefined to let pass. */
export class Gate {
  readonly #tokenDigest: Buffer;
  readonly #names: string[];

  /** `host` is what the server was told to listen on. */
  constructor(token: string, host: string) {
    this.#tokenDigest = digest(token);
    const machine = isLoopback(host) ? [] : [hostname(), `${hostname()}.local`];
    this.#names = ["localhost", host, ...machine].map((name) => name.toLowerCase());
  }

  /**
   * Host must be an address or a name of ours, since any other name may have been pointed here by its owner (DNS
   * rebinding). Its port is free, for tunnels. Origin, which every browser sends with a socket, must be that same
   * host and port.
   */
  checkAddress({ host = "", origin }: IncomingHttpHeaders): Refusal | undefined {
    const name = /^(?:\[([^\]]+)\]|([^:]+))(?::\d+)?$/.exec(host.toLowerCase());
    const bare = name?.[1] ?? name?.[2] ?? "";
    if (!isIP(bare) && !this.#names.includes(bare)) return refusal("bad_host");
    const own = ["http", "https"].map((scheme) => `${scheme}://${host.toLowerCase()}`);
    return origin === undefined || own.includes(origin.toLowerCase()) ? undefined : refusal("bad_origin");
  }

  checkToken(token: string): Refusal | undefined {
    return timingSafeEqual(digest(token), this.#tokenDigest) ? undefined : refusal("bad_token");
  }
}

export function isLoopback(host: string): boolean {
  return /^(localhost|::1|(::ffff:)?127(\.\d+){3})$/i.test(host);
}

/** Digests are all one length, so comparing them shows nothing of the token's. */
function digest(token: string): Buffer {
  return createHash("sha256").update(token).digest();
}
