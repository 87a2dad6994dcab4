import { registerTokens } from "../../extensions/mcp/oauth/store.ts";
import { registerSecrets } from "../../extensions/mcp/settings.ts";
import type { Addon, Offer, Step } from "../addons.ts";
import type { Session } from "../session.ts";
import type { Kit } from "../setup/kit.ts";
import type { Hub } from "./hub.ts";
import { serversOf } from "./servers.ts";

/** Stands in for the hub until a server is needed. Opening a session starts none. */
export class Mcp implements Addon {
  readonly #session: Session;
  #hub: Promise<Hub> | undefined;

  constructor(session: Session) {
    this.#session = session;
  }

  get hub(): Promise<Hub> {
    this.#hub ??= import("./hub.ts").then(({ Hub }) => new Hub(this.#session.scope));
    return this.#hub;
  }

  equip(_: Kit, afresh: boolean): void {
    const { options } = this.#session.scope;
    // Those of the user's files were registered as they were read.
    const lent = options.mcpServers ?? [];
    for (const server of lent) registerSecrets(server, options);
    if (lent.some(({ transport }) => transport === "http")) registerTokens(options);
    this.#soon(this.#hub, (hub) => hub.equip(afresh));
  }

  start(): void {
    if (serversOf(this.#session.scope).length) this.#soon(this.hub, (hub) => hub.start());
  }

  offer(step: Step): Promise<Offer> | undefined {
    return serversOf(step.scope).some(({ enabled }) => enabled) ? this.hub.then((hub) => hub.offer(step)) : undefined;
  }

  async close(): Promise<void> {
    await this.#hub?.then(
      (hub) => hub.close(),
      () => {},
    );
  }

  /** If the hub could not load, the next turn says so. */
  #soon(hub: Promise<Hub> | undefined, work: (hub: Hub) => void): void {
    hub?.then(work, () => {});
  }
}
