import { waitAtMost } from "../../base/abort.ts";
import { isReadOnly } from "../../config/agents.ts";
import { sameName } from "../../config/config-file.ts";
import type { McpServer } from "../../config/mcp-schema.ts";
import { type Member, Offering } from "../../extensions/mcp/offering.ts";
import { Server } from "../../extensions/mcp/server.ts";
import { connectionKey, titleOf } from "../../extensions/mcp/settings.ts";
import { after, race } from "../../tools/race.ts";
import type { Offer, Step } from "../addons.ts";
import type { Scope } from "../scope.ts";
import type { Config } from "../setup/config.ts";
import { Desk } from "./desk.ts";
import type { ServerInfo } from "./protocol.ts";
import { serversOf, surroundingsOf } from "./servers.ts";

// How long a person's message waits for a server that is starting. Its tools join the task when they come.
const PATIENCE_MS = 10_000;
// The same for one that failed last time, and so probably will again.
const RETRY_PATIENCE_MS = 2000;
const DESCRIBE_MS = 5000;
const SKILL_TOOLS = ["load_skill", "read_skill_resource", "run_skill_script"];

/** With on-demand loading, a server need not even run until the model asks for its tools. */
const isEager = ({ settings }: Member): boolean =>
  !settings.use_progressive_disclosure || settings.always_load.length > 0;

/** A session's connections, which its agents share, and what each agent is offered from them. */
export class Hub {
  readonly desk: Desk;
  readonly #main: Scope;
  /** By connection key. */
  readonly #servers = new Map<string, Server>();
  readonly #leaving = new Set<Promise<void>>();
  readonly #offerings = new WeakMap<Scope, { offering: Offering; config: Config; turn: number }>();
  /** The last warning about each server, by its name. */
  readonly #warned = new Map<string, string | undefined>();
  #cwd: string;

  constructor(main: Scope) {
    [this.#main, this.#cwd, this.desk] = [main, main.kit.cwd, new Desk(main)];
  }

  start(): void {
    const { members } = this.#offeringOf(this.#main);
    for (const member of members) if (isEager(member)) void this.#watch(member.server.prepare());
  }

  /** Lets go of the servers that are no longer wanted, and connects to the new ones. `afresh`: to all, again. */
  equip(afresh: boolean): void {
    const { agent, config, cwd } = this.#main.kit;
    const helpers = config.agents.agents.filter(({ name, display_name }) =>
      agent.sub_agents.agents.some(({ profile }) => sameName(profile, name) || sameName(profile, display_name)),
    );
    const wanted = [...serversOf(this.#main), ...helpers.flatMap(({ tools }) => tools.mcp)]
      .filter(({ enabled }) => enabled)
      .map((settings) => connectionKey(settings, surroundingsOf(this.#main)));
    if (afresh) this.#warned.clear();
    for (const [key, server] of this.#servers) {
      if (!wanted.includes(key)) this.#drop(key, server);
      else if (afresh && (server.catalogue || server.problem)) void this.#watch(server.reconnect());
    }
    // Like opening a session, entering a folder starts nothing in it.
    if (cwd === this.#cwd) this.start();
    this.#cwd = cwd;
  }

  async offer({ scope, atStart, signal }: Step): Promise<Offer> {
    const offering = this.#offeringOf(scope);
    // A run or a node that went on without its tools would give a wrong answer, with nobody to see it.
    const isWatched = scope.options.frontEnd !== "cli" && !scope.options.node;
    const waits = offering.members.map(async (member) => {
      const { server, settings } = member;
      const isNeeded = atStart && isEager(member) && !server.isConnected;
      if (!isNeeded && !(server.hasNews && server.isConnected)) return;
      const isRetry = server.problem !== undefined && !server.isConnected;
      const limitMs = isRetry ? RETRY_PATIENCE_MS : isWatched ? PATIENCE_MS : undefined;
      const ready = this.#watch(server.prepare(), scope);
      const ending = await race<"ready" | "timeout">(
        signal,
        (end) => void ready.then(() => end("ready")),
        ...(limitMs ? [after(limitMs)] : []),
      );
      if (ending !== "timeout" || isRetry) return;
      const message = `The ${titleOf(settings)} is slow to start. The task goes on, and gets its tools when it has.`;
      this.#main.emit({ type: "warning", problem: { code: "mcp_slow", message } });
    });
    await Promise.all(waits);
    if (atStart) this.#warn(scope);
    signal.throwIfAborted();
    return offering.offer;
  }

  async describe(): Promise<ServerInfo[]> {
    const offering = this.#offeringOf(this.#main);
    const ready = Promise.all(offering.members.map(({ server }) => server.prepare()));
    await waitAtMost(DESCRIBE_MS, ready);
    const { standings } = offering;
    return serversOf(this.#main).map((settings) => {
      const { server, items = [], problem } = standings.find((each) => each.settings === settings) ?? {};
      const hasFailed = problem && (!items.length || !server?.isConnected);
      return {
        ...{ name: settings.name, onDemand: settings.use_progressive_disclosure, problem },
        state: !server ? "off" : hasFailed ? "failed" : server.isConnected ? "connected" : "idle",
        tools: items.map(({ name, description }) => ({ name, description })),
      };
    });
  }

  async close(): Promise<void> {
    for (const [key, server] of this.#servers) this.#drop(key, server);
    await Promise.all([...this.#leaving, this.desk.close()]);
  }

  #drop(key: string, server: Server): void {
    const leaving: Promise<void> = server.close().then(() => void this.#leaving.delete(leaving));
    this.#servers.delete(key);
    this.#leaving.add(leaving);
  }

  async #watch(work: Promise<void>, scope: Scope = this.#main): Promise<void> {
    await work;
    this.#warn(scope);
  }

  /** Says what is wrong, unless it has been said. */
  #warn(scope: Scope): void {
    for (const { settings, problem } of this.#offerings.get(scope)?.offering.standings ?? []) {
      if (problem && problem.message !== this.#warned.get(settings.name)) this.#main.emit({ type: "warning", problem });
      this.#warned.set(settings.name, problem?.message);
    }
  }

  #offeringOf(scope: Scope): Offering {
    const { kit, journal } = scope;
    const turn = journal.history.facts.turns;
    // Each new kit has a new config, and an offer leaves it alone.
    const last = this.#offerings.get(scope);
    const offering = last?.config === kit.config ? last.offering : this.#newOffering(scope);
    if (last?.turn !== turn) offering.beginTask();
    this.#offerings.set(scope, { offering, config: kit.config, turn });
    return offering;
  }

  #newOffering(scope: Scope): Offering {
    const { toolbox } = scope;
    const members = serversOf(scope)
      .filter(({ enabled }) => enabled)
      .map((settings) => ({ settings, server: this.#serverFor(settings, scope) }));
    const others = toolbox.specs.filter(({ name }) => toolbox.label({ id: "", name, arguments: "{}" }).kind !== "mcp");
    return new Offering(members, [...others.map(({ name }) => name), ...SKILL_TOOLS], isReadOnly(scope.kit.agent));
  }

  #serverFor(settings: McpServer, scope: Scope): Server {
    const key = connectionKey(settings, surroundingsOf(scope));
    const server = this.#servers.get(key) ?? new Server(settings, surroundingsOf(scope));
    this.#servers.set(key, server);
    return server;
  }
}
