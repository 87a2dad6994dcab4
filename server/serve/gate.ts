import { timingSafeEqual } from "node:crypto";
import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import { isIP } from "node:net";
import { hostname } from "node:os";
import type { Refusal } from "../../shared/protocol.ts";
import { digest } from "../base/digest.ts";
import { isLoopback } from "./address.ts";
import { refusal } from "./refusals.ts";
import type { Identity } from "./roles.ts";
import type { Shares } from "./shares.ts";

export interface Addresses {
  /** What the server was told to listen on. */
  host: string;
  /** Where a proxy shows the page. */
  publicUrl?: string;
  /** Whether the server's certificate covers a name. */
  certifies?(name: string): boolean;
}

interface Watcher {
  identity: Identity;
  ended(why: Refusal): void;
}

/** Decides who gets in, and for how long, for every route and every socket. */
export class Gate {
  #tokenDigest: Buffer;
  readonly #shares: Shares;
  readonly #isOurName: (name: string) => boolean;
  readonly #publicOrigin: string | undefined;
  readonly #watchers = new Set<Watcher>();

  constructor(token: string, shares: Shares, { host, publicUrl, certifies }: Addresses) {
    this.#tokenDigest = comparable(token);
    this.#shares = shares;
    const proxy = publicUrl ? new URL(publicUrl) : undefined;
    const machine = isLoopback(host) ? [] : [hostname(), `${hostname()}.local`];
    const names = ["localhost", host, proxy?.hostname, ...machine].map((name) => name?.toLowerCase());
    this.#isOurName = (name: string): boolean => names.includes(name) || Boolean(name && certifies?.(name));
    this.#publicOrigin = proxy?.origin;
    shares.on("ended", (id, why) => this.#end((identity) => "id" in identity && identity.id === id, refusal(why)));
  }

  /**
   * Host must be an address or a name of ours, since any other name may have been pointed here by its owner (DNS
   * rebinding). Its port is free, for tunnels. Origin, which every browser sends with a socket, must be that same
   * host and port, or the proxy's. Undefined lets the request pass.
   */
  checkAddress({ host = "", origin }: IncomingHttpHeaders): Refusal | undefined {
    const name = /^(?:\[([^\]]+)\]|([\w.-]+))(?::\d+)?$/.exec(host.toLowerCase());
    const bare = name?.[1] ?? name?.[2] ?? "";
    if (!isIP(bare) && !this.#isOurName(bare)) return refusal("bad_host");
    const own = [this.#publicOrigin, ...["http", "https"].map((scheme) => `${scheme}://${host.toLowerCase()}`)];
    return origin === undefined || own.includes(origin.toLowerCase()) ? undefined : refusal("bad_origin");
  }

  /** Where a request came from. Only a proxy on this machine is believed, and only about its own peer. */
  addressOf({ socket, headers }: IncomingMessage): string | undefined {
    const forwarded = String(headers["x-forwarded-for"]).split(",").at(-1)?.trim() ?? "";
    const proxied = this.#publicOrigin && isLoopback(socket.remoteAddress ?? "") && isIP(forwarded);
    return proxied ? forwarded : socket.remoteAddress;
  }

  identify(token: string): Identity | Refusal {
    if (timingSafeEqual(comparable(token), this.#tokenDigest)) return { role: "owner" };
    const found = this.#shares.find(token) ?? "bad_token";
    return typeof found === "string" ? refusal(found) : found;
  }

  /** Calls `ended` once, when `identity` is revoked, expires or is rotated away. Gives the way to stop watching. */
  watch(identity: Identity, ended: (why: Refusal) => void): () => void {
    const watcher = { identity, ended };
    this.#watchers.add(watcher);
    return (): void => void this.#watchers.delete(watcher);
  }

  replaceToken(token: string): void {
    this.#tokenDigest = comparable(token);
    const message = "The owner's token was replaced. Run icode serve url for the new link.";
    this.#end(({ role }) => role === "owner", { ...refusal("revoked"), message });
  }

  #end(fits: (identity: Identity) => boolean, why: Refusal): void {
    for (const watcher of this.#watchers) {
      if (!fits(watcher.identity)) continue;
      this.#watchers.delete(watcher);
      watcher.ended(why);
    }
  }
}

/** Digests are all one length, so comparing them shows nothing of the token's. */
function comparable(token: string): Buffer {
  return Buffer.from(digest(token));
}
