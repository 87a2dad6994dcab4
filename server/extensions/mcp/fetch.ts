import { STATUS_CODES } from "node:http";
import type { FetchLike } from "@modelcontextprotocol/client";
import { Agent, type Dispatcher, ProxyAgent } from "undici";
import { version } from "../../../package.json";
import type { Env } from "../../base/home.ts";
import { errorCode, errorText, IcodeError } from "../../base/problem.ts";
import type { McpServer } from "../../config/mcp-schema.ts";
import { proxyFor } from "../../models/proxy.ts";
import { titleOf } from "./settings.ts";
import { MAX_MESSAGE_BYTES, tooLarge } from "./wire.ts";

/** Requests to one server and to whoever signs its users in. It follows no redirect: the SDK follows the safe ones. */
export class Fetcher {
  /** Hears of what ends a connection, which the SDK would go on waiting for. */
  onFault: ((fault: IcodeError) => void) | undefined;
  readonly #server: McpServer;
  readonly #env: Env;
  /** By the proxy's address. */
  readonly #dispatchers = new Map<string, Dispatcher>();

  constructor(server: McpServer, env: Env) {
    [this.#server, this.#env] = [server, env];
  }

  readonly fetch: FetchLike = async (address, init = {}) => {
    const url = new URL(address);
    const isOwn = this.#isOwn(url);
    const proxy = this.#server.bypass_proxy ? undefined : proxyFor(url, this.#env);
    try {
      const headers = new Headers({ "user-agent": `icode/${version}` });
      for (const [name, value] of Object.entries(isOwn ? this.#server.headers : {})) headers.set(name, value);
      for (const [name, value] of new Headers(init.headers)) headers.set(name, value);
      const response = await this.#dispatcher(proxy?.address ?? "").request({
        ...{ origin: url.origin, path: url.pathname + url.search, headers: Object.fromEntries(headers) },
        method: (init.method ?? "GET") as Dispatcher.HttpMethod,
        body: init.body ? String(init.body) : undefined,
        // The SDK gives a signal with each message, and none with the requests of a sign-in.
        signal: init.signal ?? AbortSignal.timeout(this.#server.timeout * 1000),
        ...{ headersTimeout: 0, bodyTimeout: 0 },
      });
      return this.#toResponse(response);
    } catch (error) {
      if (init.signal?.aborted) throw error;
      const fault = this.#unreachable(url, proxy?.variable, error);
      // A stream for notifications may break by itself, with calls still going well.
      if (isOwn && (init.method === "POST" || errorCode(error) === "ECONNREFUSED")) this.onFault?.(fault);
      throw fault;
    }
  };

  async close(): Promise<void> {
    await Promise.all([...this.#dispatchers.values()].map((dispatcher) => dispatcher.destroy()));
  }

  /** The user's headers go to the server's origin, or to its upgrade to https, and nowhere else. */
  #isOwn({ origin }: URL): boolean {
    const own = new URL(this.#server.url ?? "");
    return origin === own.origin || (!own.port && origin === `https://${own.hostname}`);
  }

  #dispatcher(uri: string): Dispatcher {
    const tls = { rejectUnauthorized: this.#server.verify_ssl, autoSelectFamily: true };
    const dispatcher =
      this.#dispatchers.get(uri) ??
      (uri ? new ProxyAgent({ uri, proxyTunnel: false, requestTls: tls, proxyTls: tls }) : new Agent({ connect: tls }));
    this.#dispatchers.set(uri, dispatcher);
    return dispatcher;
  }

  #toResponse({ statusCode: status, headers, body }: Dispatcher.ResponseData): Response {
    const pairs = Object.entries(headers).flatMap(([name, values = []]) => [values].flat().map((each) => [name, each]));
    const init = { status, statusText: STATUS_CODES[status], headers: pairs as [string, string][] };
    // Its reader hears of a failure. One that nobody reads must not bring the process down.
    body.on("error", () => {});
    if ([204, 205, 304].includes(status)) return new Response(null, init);
    const isStream = String(headers["content-type"]).includes("text/event-stream");
    const chunks: AsyncIterator<Buffer> = body[Symbol.asyncIterator]();
    let bytes = 0;
    const pull = async (controller: ReadableStreamDefaultController): Promise<void> => {
      const { done, value } = await chunks.next();
      if (done) return controller.close();
      bytes = isStream && (value.includes("\n\n") || value.includes("\n\r\n")) ? 0 : bytes + value.length;
      if (bytes <= MAX_MESSAGE_BYTES) return controller.enqueue(value);
      body.destroy();
      this.onFault?.(tooLarge(this.#server));
      throw tooLarge(this.#server);
    };
    return new Response(new ReadableStream({ pull, cancel: (): void => void body.destroy() }), init);
  }

  #unreachable({ host }: URL, proxyVariable: string | undefined, error: unknown): IcodeError {
    const next = /CERT|UNABLE_TO_VERIFY/.test(errorCode(error) ?? "")
      ? "Its certificate is not trusted. Name its authority in NODE_EXTRA_CA_CERTS, or set verify_ssl: false."
      : proxyVariable
        ? `Check the proxy in ${proxyVariable}, or set bypass_proxy: true.`
        : "Check its url and headers, and that it is running.";
    const message = `Could not reach ${host} for the ${titleOf(this.#server)}. ${next}`;
    return new IcodeError("mcp_unreachable", message, errorText(error) || errorCode(error));
  }
}
