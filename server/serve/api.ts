import type { FastifyError, FastifyInstance, HTTPMethods } from "fastify";
import type { Api, ApiFailure, NewTerminal, ServerStatus } from "../../shared/api.ts";
import type { TerminalInfo } from "../../shared/protocol.ts";
import { IcodeError, toProblem } from "../base/problem.ts";
import { resolveWorkdir } from "../base/workdir.ts";
import { parseName, parseNewShare, parseNewTerminal } from "./api-bodies.ts";
import type { Keys } from "./keys.ts";
import type { TerminalRegistry } from "./registry.ts";

const STATUSES: Record<string, number> = {
  no_terminal: 404,
  no_link: 404,
  too_many_terminals: 409,
  too_many_links: 409,
  fixed_token: 409,
  not_running: 409,
};

export interface ApiHost {
  terminals: TerminalRegistry;
  keys: Keys;
  status(): ServerStatus;
  stop(): void;
}

type Reply<Route extends keyof Api> = Api[Route]["reply"];
type Handlers = {
  [Route in keyof Api]: (request: { id: string; body: unknown }) => Reply<Route> | Promise<Reply<Route>>;
};

/** The owner's API. `createHttpServer` has kept everyone else out. */
export function addApi(app: FastifyInstance, host: ApiHost): void {
  app.register(async (api) => {
    api.removeAllContentTypeParsers();
    api.addContentTypeParser("*", { parseAs: "string" }, async (_: unknown, text: string) => parseJson(text));
    api.setErrorHandler((error: FastifyError, _, reply) => {
      const { code, message } = error.statusCode ? error : toProblem(error);
      const failure: ApiFailure = { message };
      reply.code(error instanceof IcodeError ? (STATUSES[code] ?? 400) : (error.statusCode ?? 500)).send(failure);
    });
    for (const [route, handle] of Object.entries(handlers(host))) {
      const [method, path] = route.split(" ");
      api.route<{ Params: { id: string } }>({
        method: method as HTTPMethods,
        url: `/${path}`,
        handler: async ({ params, body }, reply): Promise<void> => {
          const answer = await handle({ id: params.id, body });
          await reply.code(answer === undefined ? 204 : 200).send(answer);
        },
      });
    }
  });
}

function handlers({ terminals, keys, status, stop }: ApiHost): Handlers {
  // One at a time, so that two requests to reuse a terminal cannot both open one.
  let opening: Promise<unknown> = Promise.resolve();
  return {
    "GET api/status": status,
    "POST api/stop": (): undefined => void setImmediate(stop),
    "POST api/rotate-token": (): Reply<"POST api/rotate-token"> => keys.rotate(),
    "POST api/terminals": ({ body }): Promise<TerminalInfo> => {
      const opened = opening.then(() => openTerminal(terminals, parseNewTerminal(body)));
      opening = opened.catch(() => {});
      return opened;
    },
    "PATCH api/terminals/:id": ({ id, body }): TerminalInfo => terminals.rename(id, parseName(body).name),
    "DELETE api/terminals/:id": async ({ id }): Promise<undefined> => void (await terminals.close(id)),
    "GET api/shares": (): Reply<"GET api/shares"> => keys.shares.list(),
    "POST api/shares": async ({ body }): Promise<Reply<"POST api/shares">> => {
      const request = parseNewShare(body);
      return keys.share({ ...request, sessionId: await terminals.sessionOf(request.terminal) });
    },
    "DELETE api/shares/:id": ({ id }): Reply<"DELETE api/shares/:id"> => keys.revoke(id),
  };
}

async function openTerminal(terminals: TerminalRegistry, { reuse, ...request }: NewTerminal): Promise<TerminalInfo> {
  const cwd = request.cwd && resolveWorkdir(request.cwd);
  const existing = reuse && terminals.list().find((each) => each.kind === request.kind && each.cwd === cwd);
  return existing || terminals.open({ ...request, cwd });
}

function parseJson(text: string): unknown {
  try {
    return text ? JSON.parse(text) : undefined;
  } catch {
    throw new IcodeError("bad_request", "The request's body is not JSON. Send a JSON object.");
  }
}
