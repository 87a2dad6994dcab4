import { errorText } from "../../base/problem.ts";
import { type ExtensionPhrase, type Found, findExtensions, switchedOff } from "../../extensions/modules/discovery.ts";
import { Extension } from "../../extensions/modules/extension.ts";
import type { Scope } from "../scope.ts";
import { TrustCheck } from "../setup/trust-check.ts";
import type { ListedExtension } from "./protocol.ts";
import { complain, type Member, Team } from "./team.ts";

/** The extensions of one kit. Each is loaded once, for whichever of the session's agents want it. */
export class Pool {
  readonly #session: Scope;
  readonly #found: Found[];
  readonly #off: string[];
  readonly #trust: TrustCheck;
  readonly #started: Extension[] = [];
  readonly #loading = new Map<string, Promise<Member | undefined>>();
  readonly #outcomes = new Map<string, Pick<ListedExtension, "parts" | "fault">>();
  readonly #teams = new WeakMap<Scope, Promise<Team>>();
  #isClosed = false;

  constructor(session: Scope) {
    const { options, kit, emit } = session;
    this.#session = session;
    this.#found = findExtensions(options.env, kit.config.project);
    this.#off = switchedOff(options.env, kit.cwd);
    this.#trust = new TrustCheck(options.env, emit);
  }

  teamOf(scope: Scope): Promise<Team> {
    const gather = async (): Promise<Team> => {
      const ids = new Set(scope.kit.agent.extensions.filter((id) => !this.#off.includes(id)));
      const members = await Promise.all([...ids].map((id) => this.#member(id)));
      return new Team(
        scope,
        this.#session.journal.log.id,
        members.filter((member) => member !== undefined),
      );
    };
    const team = this.#teams.get(scope) ?? gather();
    this.#teams.set(scope, team);
    return team;
  }

  /** Those that have been added since the pool was made are listed too. */
  list(): ListedExtension[] {
    const { options, kit } = this.#session;
    return findExtensions(options.env, kit.config.project).map((found) => ({
      ...found,
      on: !this.#off.includes(found.id),
      wanted: kit.agent.extensions.includes(found.id),
      ...this.#outcomes.get(found.id),
    }));
  }

  close(): void {
    this.#isClosed = true;
    for (const extension of this.#started) extension.close();
  }

  #member(id: string): Promise<Member | undefined> {
    const member =
      this.#loading.get(id) ??
      this.#load(id).catch((error) => {
        const fault = this.#session.options.secrets.mask(errorText(error));
        this.#outcomes.set(id, { fault });
        if (!this.#isClosed) complain(this.#session, id, fault, "The agent goes on without it.");
        return undefined;
      });
    this.#loading.set(id, member);
    return member;
  }

  async #load(id: string): Promise<Member> {
    const { options, kit } = this.#session;
    const found = this.#found.find((each) => each.id === id);
    if (!found || found.fault)
      throw new Error(
        found?.fault ?? ("is not in ~/.icode/extensions, nor in the project's" satisfies ExtensionPhrase),
      );
    const { env, secrets } = options;
    const extension = new Extension(found, { env, secrets, cwd: kit.cwd }, () => this.#trust.holds(kit.cwd));
    this.#started.push(extension);
    const manifest = await extension.load();
    const { tools, contexts, before, after } = manifest;
    const parts = [tools.map(({ name }) => name), contexts, before ? "beforeTool" : [], after ? "afterTool" : []];
    this.#outcomes.set(id, { parts: parts.flat() });
    return { extension, manifest };
  }
}
