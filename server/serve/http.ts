import type { IncomingMessage } from "node:http";
import fastifyStatic from "@fastify/static";
import Fastify, { type FastifyInstance, type FastifyReply, type FastifyRequest } from "fastify";
import { limits } from "../../shared/limits.ts";
import { ACCESS_PATH } from "../../shared/protocol.ts";
import type { Certificate } from "./certificate.ts";
import type { Gate } from "./gate.ts";
import { pageHeaders, SAFE_HEADERS } from "./headers.ts";
import { refusal } from "./refusals.ts";

const HEALTH_ROUTE = "/healthz";
const PAGE_ROUTE = "/*";
const ACCESS_ROUTE = `/${ACCESS_PATH}`;
// A request that is still arriving after this long is only holding a connection open.
const REQUEST_MS = 30_000;

// No route has a schema, and Fastify's own compilers would cost several MiB just by being loaded.
const noCompiler = (): never => {
  throw new Error("Routes check their own input, without JSON Schema.");
};

export interface HttpOptions {
  basePath?: string;
  pem?: Certificate["pem"];
}

/** The page, and the gate in front of every route. A route is the owner's alone unless it is named here. */
export function createHttpServer(gate: Gate, pageFolder: string, options: HttpOptions = {}): FastifyInstance {
  const { basePath = "", pem } = options;
  // A proxy may or may not have taken the prefix off already.
  const withoutBase = ({ url = "/" }: IncomingMessage): string =>
    url.startsWith(`${basePath}/`) ? url.slice(basePath.length) : url;
  const app = Fastify({
    https: pem ? { ...pem, handshakeTimeout: REQUEST_MS } : null,
    forceCloseConnections: true,
    requestTimeout: REQUEST_MS,
    bodyLimit: limits.socketMessageBytes,
    rewriteUrl: withoutBase,
    schemaController: { compilersFactory: { buildValidator: noCompiler, buildSerializer: noCompiler } },
  });
  app.server.on("upgrade", (request) => {
    request.url = withoutBase(request);
  });
  const admit = async (request: FastifyRequest, reply: FastifyReply): Promise<FastifyReply | undefined> => {
    reply.headers(SAFE_HEADERS);
    const route = request.routeOptions.url;
    if (route === HEALTH_ROUTE) return undefined;
    const misdirected = gate.checkAddress(request.headers);
    if (misdirected) return reply.code(403).send(route === PAGE_ROUTE ? misdirected.message : misdirected);
    if (route === PAGE_ROUTE) {
      // The page's own addresses are relative, so they need the slash.
      const bare = basePath && request.originalUrl.split("?")[0] === basePath;
      return bare ? reply.redirect(request.originalUrl.replace(basePath, "$&/")) : undefined;
    }
    const who = gate.identify(/^Bearer +(.*)$/i.exec(request.headers.authorization ?? "")?.[1] ?? "");
    if ("reason" in who) return reply.code(401).header("www-authenticate", "Bearer").send(who);
    return who.role === "owner" || route === ACCESS_ROUTE ? undefined : reply.code(403).send(refusal("forbidden"));
  };
  // Asked again once the body is in, since the token may have been replaced while that was held back.
  app.addHook("onRequest", admit).addHook("preValidation", admit);

  const notFound = (_: unknown, reply: FastifyReply): FastifyReply => reply.code(404).send("There is nothing here.");
  app.setNotFoundHandler(notFound);
  app.get(HEALTH_ROUTE, async () => ({ status: "ok" }));
  app.post(ACCESS_ROUTE, (_, reply) => reply.code(204).send());
  app.all("/api/*", (_, reply) => reply.code(404).send({ message: "The API has no such address or method." }));
  app.register(fastifyStatic, {
    root: pageFolder,
    preCompressed: true,
    cacheControl: false,
    setHeaders: (reply: FastifyReply, path: string): void => void reply.headers(pageHeaders(pageFolder, path)),
  });
  return app;
}
