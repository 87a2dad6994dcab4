import { unlessAborted } from "../../base/abort.ts";
import { log } from "../../base/log.ts";
import { letKeysIn, waitInLine } from "../../base/paced.ts";
import { errorCode, type Problem, toProblem } from "../../base/problem.ts";
import type { McpServer } from "../../config/mcp-schema.ts";
import { counted } from "../../tools/cap.ts";
import type { Catalogue, Link } from "./link.ts";
import type { Surroundings } from "./settings.ts";

/** One server, connected whenever it is needed. All who need it at once share one attempt. */
export class Server {
  /** The last that it gave. It outlasts the connection, so that a crash does not change what the model is offered. */
  catalogue: Catalogue | undefined;
  /** Why the last attempt failed. */
  problem: Problem | undefined;
  readonly #settings: McpServer;
  readonly #around: Surroundings;
  readonly #closing = new AbortController();
  /** Connections that have been let go of, until their processes have ended. */
  readonly #leaving = new Set<Promise<void>>();
  #link: Link | undefined;
  #attempt: Promise<Link> | undefined;

  constructor(settings: McpServer, around: Surroundings) {
    [this.#settings, this.#around] = [settings, around];
  }

  get isConnected(): boolean {
    return this.#link?.isClosed === false;
  }

  /** It is connecting, or has said that its lists have changed. */
  get hasNews(): boolean {
    return this.#attempt !== undefined || (this.isConnected && this.#link?.isStale === true);
  }

  /** Connects if need be, and brings the catalogue up to date. It never rejects: see `problem`. */
  async prepare(): Promise<void> {
    await this.#ready().catch(() => {});
  }

  /** A new connection takes the old one's place. If it fails, the old one stays only if it still answers. */
  async reconnect(): Promise<void> {
    const earlier = this.#attempt;
    this.#attempt = undefined;
    await this.#share(async () => {
      await earlier?.catch(() => {});
      const old = this.#link;
      try {
        return await this.#connect();
      } catch (error) {
        if (old && !old.isClosed && (await old.answers())) {
          const problem = toProblem(error);
          this.problem = { ...problem, message: `${problem.message} The earlier connection stays in use.` };
          return old;
        }
        this.#take(undefined);
        this.catalogue = undefined;
        throw error;
      }
    }).catch(() => {});
  }

  /** `work` is repeated only if the server has turned it away unread. */
  async use<Result>(work: (link: Link) => Promise<Result>, signal: AbortSignal): Promise<Result> {
    const once = async (): Promise<Result> => work(await unlessAborted(this.#ready(), signal));
    return once().catch((error) => (errorCode(error) === "mcp_session_lost" ? once() : Promise.reject(error)));
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.#attempt?.catch(() => {});
    this.#take(undefined);
    await Promise.all(this.#leaving);
  }

  #ready(): Promise<Link> {
    return this.#share(async () => {
      const link = this.#link;
      if (!link || link.isClosed || (link.isSuspect && !(await link.answers()))) {
        this.#take(undefined);
        return this.#connect();
      }
      if (link.isStale) this.catalogue = await link.catalogue(this.#closing.signal);
      return link;
    });
  }

  #share(attempt: () => Promise<Link>): Promise<Link> {
    const shared: Promise<Link> =
      this.#attempt ??
      attempt().finally(() => {
        if (this.#attempt === shared) this.#attempt = undefined;
      });
    this.#attempt = shared;
    return shared;
  }

  async #connect(): Promise<Link> {
    const { signal } = this.#closing;
    const { name } = this.#settings;
    let link: Link | undefined;
    try {
      log.write("info", "mcp", `${name}: connecting`);
      // The SDK takes as long to load as a key may wait.
      await letKeysIn();
      const { Link } = await import("./link.ts");
      // So does starting a dozen programs.
      await waitInLine();
      link = await Link.open(this.#settings, this.#around, signal);
      this.catalogue = await link.catalogue(signal);
      const { identity, tools, prompts } = this.catalogue;
      const has = `${counted(tools.length, "tool")} and ${counted(prompts.length, "prompt")}`;
      log.write("info", "mcp", `${name}: connected to ${identity}, which has ${has}`);
      this.problem = undefined;
      this.#take(link);
      return link;
    } catch (error) {
      await link?.close();
      signal.throwIfAborted();
      this.problem = toProblem(error);
      log.write("error", "mcp", `${this.problem.message} ${this.problem.detail ?? ""}`);
      throw error;
    }
  }

  #take(link: Link | undefined): void {
    const leaving = this.#link?.close();
    this.#link = link;
    if (!leaving) return;
    this.#leaving.add(leaving);
    void leaving.then(() => this.#leaving.delete(leaving));
  }
}
