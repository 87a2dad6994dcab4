import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { toProblem } from "../../base/problem.ts";
import type { Skill } from "../../extensions/skills/discover.ts";
import type { Addon, Offer, Step } from "../addons.ts";
import type { Scope } from "../scope.ts";
import type { Session } from "../session.ts";
import type { Kit } from "../setup/kit.ts";
import { TrustCheck } from "../setup/trust-check.ts";
import type { SkillInfo } from "./protocol.ts";
import { skillSources } from "./sources.ts";

/** Finds each agent's skills before each message, and offers the tools to use them. */
export class Skills implements Addon {
  /** Those of the session's own agent. */
  list: SkillInfo[] = [];
  readonly #session: Session;
  readonly #found = new WeakMap<Scope, { skills: Skill[]; offer: Offer }>();
  readonly #warned = new Set<string>();
  #searches = Promise.resolve();
  #scan: NodeJS.Immediate | undefined;

  constructor(session: Session) {
    this.#session = session;
  }

  equip(_: Kit, afresh: boolean): void {
    const { scope } = this.#session;
    if (afresh) this.#warned.clear();
    // The session shows first.
    clearImmediate(this.#scan);
    this.#scan = setImmediate(() => {
      this.#rescan(scope).catch((error) => scope.emit({ type: "warning", problem: toProblem(error) }));
    });
  }

  async offer({ scope, atStart }: Step): Promise<Offer | undefined> {
    if (atStart) await this.#rescan(scope);
    return this.#found.get(scope)?.offer;
  }

  async notices({ scope, atStart }: Step): Promise<string[]> {
    const { items, facts } = scope.journal.history;
    const found = atStart && this.#found.get(scope);
    const last = found && items.findLast(({ kind }) => kind !== "reminder");
    if (!found || !last || last.turn !== facts.turns || last.message.role !== "user") return [];
    const wanted = /^(?:\[From .*\]\n)?\/([\w-]+)(?:\s|$)/.exec(last.message.text)?.[1]?.toLowerCase();
    if (!found.skills.some(({ name }) => name === wanted)) return [];
    return [`The user has chosen the skill ${wanted} for this task. Get it with load_skill, and follow it.`];
  }

  async close(): Promise<void> {
    clearImmediate(this.#scan);
    await this.#searches;
  }

  /** One at a time, so that an earlier search never has the last word. */
  #rescan(scope: Scope): Promise<void> {
    const search = this.#searches.then(() => this.#search(scope));
    this.#searches = search.catch(() => {});
    return search;
  }

  async #search(scope: Scope): Promise<void> {
    const { kit, options, emit } = scope;
    const [{ sources, held }, { inline }] = [skillSources(kit, options.env), kit.agent.skills];
    const { skills = [], skipped = [] } =
      sources.length || inline.length
        ? await (await import("../../extensions/skills/discover.ts")).discoverSkills(sources, inline)
        : {};
    for (const problem of [...held, ...skipped]) {
      if (!this.#warned.has(problem.message)) emit({ type: "warning", problem });
      this.#warned.add(problem.message);
    }
    if (scope === this.#session.scope) this.#tell(skills);
    if (!skills.length) this.#found.delete(scope);
    else if (!isDeepStrictEqual(skills, this.#found.get(scope)?.skills)) {
      const { offerSkills } = await import("../../extensions/skills/tools.ts");
      this.#found.set(scope, { skills, offer: offerSkills(skills) });
    }
  }

  #tell(found: Skill[]): void {
    const { kit, options, emit } = this.#session.scope;
    const before = this.list;
    this.list = found.map(({ name, description, source }) => ({ name, description, source }));
    if (JSON.stringify(this.list) === JSON.stringify(before)) return;
    emit({ type: "skills", skills: this.list });
    // An edit to a project's skills takes them all away, until it is trusted too.
    const wereProjects = before.some(({ source }) => source === join(kit.cwd, ".agents", "skills"));
    if (wereProjects && kit.config.project?.trusted) new TrustCheck(options.env, emit).holds(kit.cwd);
  }
}
