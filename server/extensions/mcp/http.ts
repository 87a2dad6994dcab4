import { StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { waitAtMost } from "../../base/abort.ts";
import type { IcodeError } from "../../base/problem.ts";
import type { McpServer } from "../../config/mcp-schema.ts";
import { Fetcher } from "./fetch.ts";
import { providerFor } from "./oauth/provider.ts";
import type { Surroundings } from "./settings.ts";
import type { Wire } from "./wire.ts";

// Telling the server that its session is over is a courtesy, and must not hold up the exit.
const FAREWELL_MS = 500;

export class HttpWire implements Wire {
  readonly transport: StreamableHTTPClientTransport;
  fault: IcodeError | undefined;
  readonly #fetcher: Fetcher;
  #ended: Promise<void> | undefined;

  constructor(server: McpServer, around: Surroundings) {
    this.#fetcher = new Fetcher(server, around.env);
    this.#fetcher.onFault = (fault): void => {
      if (!this.#ended) this.fault ??= fault;
      void this.end();
    };
    const options = { fetch: this.#fetcher.fetch, authProvider: providerFor(server, around) };
    this.transport = new StreamableHTTPClientTransport(new URL(server.url ?? ""), options);
  }

  end(): Promise<void> {
    this.#ended ??= Promise.resolve().then(async () => {
      const farewell = this.fault ? undefined : this.transport.terminateSession().catch(() => {});
      await waitAtMost(FAREWELL_MS, farewell);
      await this.transport.close();
      await this.#fetcher.close();
    });
    return this.#ended;
  }
}
