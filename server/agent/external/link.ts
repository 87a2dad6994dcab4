import {
  type ClientConnection,
  client,
  PROTOCOL_VERSION,
  RequestError,
  type RequestPermissionRequest,
  type RequestPermissionResponse,
} from "@agentclientprotocol/sdk";
import type * as z from "zod";
import { version } from "../../../package.json";
import type { IcodeError } from "../../base/problem.ts";
import type { External } from "./launch.ts";
import { type Greeting, greetingSchema, noticeSchema, type Offered, sessionSchema, type Update } from "./messages.ts";
import { Program } from "./program.ts";
import { wireTo } from "./wire.ts";

const AUTH_REQUIRED = -32000;
const CANCELLED: RequestPermissionResponse = { outcome: { outcome: "cancelled" } };

export interface Listener {
  onUpdate(update: Update): void;
  /** The signal aborts if the agent takes the question back, or the link ends. */
  onPermission(request: RequestPermissionRequest, signal: AbortSignal): Promise<RequestPermissionResponse>;
}

/** A running external agent with one session. Each way in which it can fail rejects with an `IcodeError`. */
export class Link {
  readonly program: Program;
  readonly #connection: ClientConnection;
  #sessionId: string | undefined;
  #listener: Listener | undefined;
  #timer: NodeJS.Timeout | undefined;
  /** How many of its questions wait for us. */
  #asking = 0;

  static async start(external: External, signal: AbortSignal): Promise<Link> {
    return new Link(await Program.start(external, signal));
  }

  private constructor(program: Program) {
    this.program = program;
    const wire = wireTo(program, {
      onMessage: (): void => void (this.#listener && this.#timer?.refresh()),
      onUpdate: (params): void => {
        const { data } = noticeSchema.safeParse(params);
        if (data && data.sessionId === this.#sessionId) this.#listener?.onUpdate(data.update);
      },
    });
    this.#connection = client({ name: "icode" })
      .onRequest("session/request_permission", ({ params, signal }) => this.#permit(params, signal))
      .connect(wire);
  }

  /** Greets it and opens a session. It has this long, for these and all that comes before `listen`. */
  async open(seconds: number): Promise<{ greeting: Greeting; offered: Offered }> {
    this.#allow(seconds, `did not open a session within ${seconds} s. Check that its command starts its ACP mode.`);
    const clientCapabilities = { session: { configOptions: { boolean: {} } } };
    const hello = { protocolVersion: PROTOCOL_VERSION, clientCapabilities, clientInfo: { name: "icode", version } };
    const greeting = await this.request("initialize", hello, greetingSchema);
    if (greeting.protocolVersion !== PROTOCOL_VERSION) {
      const what = `speaks version ${greeting.protocolVersion} of the protocol, and icode ${PROTOCOL_VERSION}`;
      throw this.program.failure("external_version", `${what}. Use a release of it that speaks that.`);
    }
    const offered = await this.request("session/new", { cwd: this.program.cwd, mcpServers: [] }, sessionSchema);
    this.#sessionId = offered.sessionId;
    return { greeting, offered };
  }

  /** From now on it may be silent for `idleSeconds`, not counting the time that we take to answer it. 0: for ever. */
  listen(listener: Listener, idleSeconds: number): void {
    this.#listener = listener;
    this.#allow(idleSeconds, `was silent for ${idleSeconds} s. Try again, or raise acp.idle_timeout_seconds.`);
  }

  /** Once there is a session, the request is about that. */
  async request<Answer>(method: string, params: object, schema: z.ZodType<Answer>): Promise<Answer> {
    const answer = await this.#connection.agent
      .request(method, { sessionId: this.#sessionId, ...params })
      .catch((error) => Promise.reject(error instanceof RequestError ? this.#refusal(method, error) : error));
    const { success, data } = schema.safeParse(answer ?? {});
    if (success) return data;
    const what = `gave an answer to ${method} that the protocol does not allow. Upgrade it, or report this to its makers.`;
    throw this.program.failure("external_nonsense", what);
  }

  /** Asks it to stop what it is doing. */
  cancel(): void {
    const sessionId = this.#sessionId;
    if (sessionId) this.#connection.agent.notify("session/cancel", { sessionId }).catch(() => {});
  }

  async close(): Promise<void> {
    clearTimeout(this.#timer);
    this.#listener = undefined;
    this.#connection.close();
    await this.program.stop();
  }

  #allow(seconds: number, what: string): void {
    const expire = (): void => {
      if (!this.#asking) this.#connection.close(this.program.failure("external_timeout", what));
    };
    clearTimeout(this.#timer);
    this.#timer = seconds ? setTimeout(expire, seconds * 1000) : undefined;
  }

  async #permit(request: RequestPermissionRequest, signal: AbortSignal): Promise<RequestPermissionResponse> {
    if (!this.#listener) return CANCELLED;
    this.#asking++;
    try {
      return await this.#listener.onPermission(request, signal).catch(() => CANCELLED);
    } finally {
      this.#asking--;
      if (this.#listener) this.#timer?.refresh();
    }
  }

  #refusal(method: string, { code, message, data }: RequestError): IcodeError {
    const { program } = this;
    if (code === AUTH_REQUIRED) {
      const advice = "Sign in with its own command line, or give it a key in acp.env.";
      return program.failure("external_sign_in", `wants you to sign in. ${advice}`);
    }
    program.remark(`${message} ${JSON.stringify(data) ?? ""}`);
    return program.failure(
      "external_error",
      `answered ${method} with an error. Put right what it says, and try again.`,
    );
  }
}
