import { once } from "node:events";
import { type IncomingMessage, request } from "node:http";
import { connect, type Socket } from "node:net";
import { text } from "node:stream/consumers";
import type { Api } from "../../../shared/api.ts";
import type { Env } from "../../base/home.ts";
import { errorCode, errorText, IcodeError } from "../../base/problem.ts";
import { stateFolder } from "../state-folder.ts";
import { FACTS_PATH, type Facts } from "./facts.ts";
import { withControlPath } from "./socket-path.ts";

// Long enough for a busy machine to start a TUI.
const ANSWER_MS = 45_000;
// No socket, one left by a dead server, or a server that ended as it was asked.
const ABSENT = ["ENOENT", "ENOTDIR", "ECONNREFUSED", "ENOTSOCK", "ECONNRESET", "EPIPE"];

type Given<Route extends keyof Api> = { id?: string; body?: Api[Route] extends { body: infer Body } ? Body : never };

export function connectToServer(env: Env): Socket {
  return withControlPath(stateFolder(env), (path) => connect(path));
}

/** The server of this config folder, as its owner's commands reach it. */
export class RunningServer {
  /** As they were when it was found. */
  readonly facts: Facts;
  readonly #env: Env;

  constructor(env: Env, facts: Facts) {
    this.#env = env;
    this.facts = facts;
  }

  async call<Route extends keyof Api>(
    route: Route,
    { id = "", body }: Given<Route> = {},
  ): Promise<Api[Route]["reply"]> {
    const [method = "", path] = route.replace(":id", encodeURIComponent(id)).split(" ");
    const reply = await exchange(this.#env, method, `/${path}`, this.facts.token, body).catch((error) => {
      throw unreachable(error);
    });
    return reply as Api[Route]["reply"];
  }

  /** Resolves once its process has ended, which is when the system closes a connection to it. */
  async stop(): Promise<void> {
    const witness = connectToServer(this.#env).on("error", () => {});
    const gone = new Promise((resolve) => witness.on("close", resolve).resume());
    await this.call("POST api/stop");
    await gone;
  }
}

export async function findServer(env: Env): Promise<RunningServer | undefined> {
  try {
    return new RunningServer(env, (await exchange(env, "GET", FACTS_PATH)) as Facts);
  } catch (error) {
    if (ABSENT.includes(errorCode(error) ?? "")) return undefined;
    throw unreachable(error);
  }
}

export async function requireServer(env: Env): Promise<RunningServer> {
  const server = await findServer(env);
  if (server) return server;
  throw new IcodeError("no_server", "No server is running. Start one with icode serve, or icode serve --detach.");
}

async function exchange(env: Env, method: string, path: string, token = "", body?: unknown): Promise<unknown> {
  const sent = request({
    method,
    path,
    headers: { host: "localhost", authorization: `Bearer ${token}`, "content-type": "application/json" },
    createConnection: () => connectToServer(env),
    signal: AbortSignal.timeout(ANSWER_MS),
  }).end(JSON.stringify(body));
  const [response] = (await once(sent, "response")) as [IncomingMessage];
  const answer = await text(response);
  const reply = answer ? JSON.parse(answer) : undefined;
  if (Number(response.statusCode) < 300) return reply;
  throw new IcodeError("refused", reply.message);
}

function unreachable(error: unknown): IcodeError {
  if (error instanceof IcodeError) return error;
  const message = "The server did not answer. If it was suspended with Ctrl+Z, resume it; otherwise try again.";
  return new IcodeError("no_answer", message, errorText(error));
}
