import { unlessAborted } from "../../base/abort.ts";
import type { Addon, Finished, Offer, Passage, Step } from "../addons.ts";
import type { Scope } from "../scope.ts";
import type { Session } from "../session.ts";
import type { Pool } from "./pool.ts";
import type { ListedExtension } from "./protocol.ts";
import type { Team } from "./team.ts";

/** The extensions that agents have opted into. Their code loads once one has. */
export class Extensions implements Addon {
  readonly #session: Session;
  #pool: Promise<Pool> | undefined;

  constructor(session: Session) {
    this.#session = session;
  }

  equip(): void {
    void this.close();
    // Loaded ahead of the first message. A failure is heard of then.
    this.#team(this.#session.scope)?.catch(() => {});
  }

  offer({ scope, signal }: Step): Promise<Offer> | undefined {
    const team = this.#team(scope);
    return team && unlessAborted(team, signal).then(({ offer }) => offer);
  }

  notices(step: Step): Promise<string[]> | undefined {
    return step.atStart ? this.#team(step.scope)?.then((team) => team.contexts(step)) : undefined;
  }

  beforeCall(passage: Passage): Promise<void> | undefined {
    return this.#team(passage.scope)?.then((team) => team.beforeCall(passage));
  }

  afterCall(finished: Finished): Promise<void> | undefined {
    return this.#team(finished.scope)?.then((team) => team.afterCall(finished));
  }

  async list(): Promise<ListedExtension[]> {
    return (await this.#open()).list();
  }

  async close(): Promise<void> {
    const pool = this.#pool;
    this.#pool = undefined;
    (await pool?.catch(() => undefined))?.close();
  }

  #open(): Promise<Pool> {
    this.#pool ??= import("./pool.ts").then(({ Pool }) => new Pool(this.#session.scope));
    return this.#pool;
  }

  #team(scope: Scope): Promise<Team> | undefined {
    return scope.kit.agent.extensions.length ? this.#open().then((pool) => pool.teamOf(scope)) : undefined;
  }
}
