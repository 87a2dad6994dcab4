import {
  type CallToolResult,
  Client,
  type GetPromptResult,
  type jsonSchemaValidator,
  type Prompt,
  ProtocolError,
  type RequestOptions,
  SdkError,
  SdkErrorCode,
  type Tool,
} from "@modelcontextprotocol/client";
import { version } from "../../../package.json";
import { errorText, IcodeError } from "../../base/problem.ts";
import type { McpServer } from "../../config/mcp-schema.ts";
import { after, race } from "../../tools/race.ts";
import { type Diary, diaryOf } from "./diary.ts";
import { explain, statusOf } from "./failure.ts";
import { fillIn, type Surroundings, titleOf } from "./settings.ts";
import { StdioWire } from "./stdio.ts";
import type { Wire } from "./wire.ts";

const PING_MS = 2000;

/** A result goes to the model as text, so nothing rests on its schema, and a server's patterns are never run. */
const lenient: jsonSchemaValidator = {
  getValidator: () => (data) => ({ valid: true, data: data as never, errorMessage: undefined }),
};

/** What a server says that it is and has. */
export interface Catalogue {
  identity: string;
  protocol: string;
  capabilities: string[];
  instructions: string;
  tools: Tool[];
  prompts: Prompt[];
}

export interface CallOptions {
  signal: AbortSignal;
  onOutput(text: string): void;
}

/** One connection to a server. Every failure that it throws has been explained. */
export class Link {
  /** The server has said that its lists have changed. */
  isStale = false;
  /** Its last request timed out. */
  isSuspect = false;
  isClosed = false;
  readonly #server: McpServer;
  readonly #around: Surroundings;
  readonly #wire: Wire;
  readonly #client: Client;

  static async open(written: McpServer, around: Surroundings, signal: AbortSignal): Promise<Link> {
    const server = await fillIn(written, around, signal);
    const diary = diaryOf(server.name);
    const connect = async (mode: "legacy" | "auto"): Promise<Link> => {
      const wire =
        server.transport === "stdio"
          ? new StdioWire(server, around, diary)
          : new (await import("./http.ts")).HttpWire(server, around);
      signal.throwIfAborted();
      const link = new Link(server, around, wire, diary, mode);
      try {
        await link.#ask((options) => link.#greet(options, signal), signal);
        return link;
      } catch (error) {
        await link.close();
        throw error;
      }
    };
    // Every server knows `initialize`, except one that speaks only the protocol of 2026-07-28 or later.
    return connect("legacy").catch((error) =>
      error.code === "mcp_error" || statusOf(error.cause) === 400
        ? connect("auto").catch(() => Promise.reject(error))
        : Promise.reject(error),
    );
  }

  private constructor(server: McpServer, around: Surroundings, wire: Wire, diary: Diary, mode: "legacy" | "auto") {
    [this.#server, this.#around, this.#wire] = [server, around, wire];
    const onChanged = (): void => {
      this.isStale = true;
    };
    const changes = { autoRefresh: false, debounceMs: 0, onChanged };
    this.#client = new Client(
      { name: "icode", version },
      {
        ...{ jsonSchemaValidator: lenient, versionNegotiation: { mode } },
        listChanged: { tools: changes, prompts: changes },
        logger: { warn: (text: unknown): void => diary("warning", String(text)) },
      },
    );
    this.#client.onerror = (error): void => void (this.isClosed || diary("warning", errorText(error)));
    this.#client.onclose = (): void => {
      this.isClosed = true;
      if (wire.fault) diary("error", wire.fault.message);
    };
    this.#client.setNotificationHandler("notifications/message", ({ params: { level, data } }) =>
      diary(
        /^(debug|info|notice)$/.test(level) ? "info" : "warning",
        typeof data === "string" ? data : JSON.stringify(data),
      ),
    );
  }

  async catalogue(signal: AbortSignal): Promise<Catalogue> {
    const client = this.#client;
    const has = client.getServerCapabilities() ?? {};
    const fresh = { cacheMode: "refresh" } as const;
    this.isStale = false;
    const [tools, prompts] = await this.#ask(
      (options) =>
        Promise.all([
          has.tools && client.listTools(undefined, { ...options, ...fresh }),
          // Some servers claim prompts and then do not know the method.
          has.prompts && client.listPrompts(undefined, { ...options, ...fresh }).catch(unlessRefusal),
        ]),
      signal,
    );
    const { name = "", version = "" } = client.getServerVersion() ?? {};
    return {
      identity: `${name} ${version}`.trim(),
      protocol: client.getNegotiatedProtocolVersion() ?? "",
      capabilities: Object.keys(has),
      instructions: client.getInstructions()?.trim() ?? "",
      tools: tools?.tools ?? [],
      prompts: prompts?.prompts ?? [],
    };
  }

  callTool(name: string, input: Record<string, unknown>, { signal, onOutput }: CallOptions): Promise<CallToolResult> {
    let shownAt = 0;
    const onprogress: RequestOptions["onprogress"] = ({ progress, total, message }): void => {
      if (Date.now() - shownAt < 100) return;
      shownAt = Date.now();
      onOutput(message ?? (total ? `${progress} of ${total}` : String(progress)));
    };
    const call = { name, arguments: input };
    return this.#ask((options) => this.#client.callTool(call, { ...options, onprogress }), signal);
  }

  getPrompt(name: string, input: Record<string, unknown>, { signal }: CallOptions): Promise<GetPromptResult> {
    const texts = Object.entries(input).flatMap(([key, value]) =>
      value == null ? [] : [[key, typeof value === "string" ? value : JSON.stringify(value)]],
    );
    return this.#ask(
      (options) => this.#client.getPrompt({ name, arguments: Object.fromEntries(texts) }, options),
      signal,
    );
  }

  async answers(): Promise<boolean> {
    const options = { timeout: PING_MS };
    const asked =
      this.#client.getProtocolEra() === "modern" ? this.#client.discover(options) : this.#client.ping(options);
    this.isSuspect = await asked.catch(unlessRefusal).then(
      () => false,
      () => true,
    );
    return !this.isSuspect;
  }

  close(): Promise<void> {
    this.isClosed = true;
    return this.#wire.end();
  }

  /** The handshake ends with a notification, for which the SDK would wait without end. */
  async #greet(options: RequestOptions, signal: AbortSignal): Promise<void> {
    const greeted = this.#client.connect(this.#wire.transport, options);
    const settled = (end: (ending: "settled") => void): undefined =>
      void greeted.catch(() => {}).then(() => end("settled"));
    const ending = await race<"settled" | "timeout">(signal, settled, after(this.#server.timeout * 1000));
    if (ending === "settled") return greeted;
    greeted.catch(() => {});
    throw new SdkError(SdkErrorCode.RequestTimeout, "The handshake did not finish.");
  }

  async #ask<Result>(request: (options: RequestOptions) => Promise<Result>, signal: AbortSignal): Promise<Result> {
    const { secrets } = this.#around;
    try {
      return await request({ signal, timeout: this.#server.timeout * 1000, resetTimeoutOnProgress: true });
    } catch (cause) {
      signal.throwIfAborted();
      const status = statusOf(cause);
      // A server that has restarted no longer knows the session. It should say 404, and many say 400.
      if (this.#wire.transport.sessionId && (status === 404 || (status === 400 && /session/i.test(errorText(cause))))) {
        void this.close();
        throw new IcodeError(
          "mcp_session_lost",
          `The ${titleOf(this.#server)} keeps forgetting its session. Try later.`,
        );
      }
      const error = explain(this.#wire.fault ?? cause, this.#server, secrets, this.#wire.stderr);
      if (error.code === "mcp_timeout") this.isSuspect = true;
      // The next connection takes up a sign-in made meanwhile.
      if (error.code === "mcp_sign_in") void this.close();
      throw Object.assign(error, { cause });
    }
  }
}

function unlessRefusal(error: unknown): undefined {
  if (!(error instanceof ProtocolError)) throw error;
}
