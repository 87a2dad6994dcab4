import fastifyStatic from "@fastify/static";
import Fastify, { type FastifyInstance, type FastifyReply } from "fastify";
import { ACCESS_PATH } from "../../shared/protocol.ts";
import type { Gate } from "./gate.ts";
import { pageHeaders, SAFE_HEADERS } from "./headers.ts";

const HEALTH_ROUTE = "/healthz";
const PAGE_ROUTE = "/*";

// No route has a schema, and Fastify's own compilers would cost several MiB just by being loaded.
const noCompiler = (): never => {
  throw new Error("Routes are parsed with zod, not with JSON Schema.");
};

/** The page and the API. Every route needs the token unless it is named here as open. */
export function createHttpServer(gate: Gate, pageFolder: string): FastifyInstance {
  const app = Fastify({
    forceCloseConnections: true,
    schemaController: { compilersFactory: { buildValidator: noCompiler, buildSerializer: noCompiler } },
  });
  app.addHook("onRequest", async (request, reply) => {
    reply.headers(SAFE_HEADERS);
    const route = request.routeOptions.url;
    if (route === HEALTH_ROUTE) return undefined;
    const misdirected = gate.checkAddress(request.headers);
    if (misdirected) return reply.code(403).send(route === PAGE_ROUTE ? misdirected.message : misdirected);
    if (route === PAGE_ROUTE) return undefined;
    const unknown = gate.checkToken(/^Bearer +(.*)$/i.exec(request.headers.authorization ?? "")?.[1] ?? "");
    return unknown && reply.code(401).header("www-authenticate", "Bearer").send(unknown);
  });

  const notFound = (_: unknown, reply: FastifyReply): FastifyReply => reply.code(404).send("There is nothing here.");
  app.setNotFoundHandler(notFound);
  app.get(HEALTH_ROUTE, async () => ({ status: "ok" }));
  app.post(`/${ACCESS_PATH}`, (_, reply) => reply.code(204).send());
  app.all("/api/*", notFound);
  app.register(fastifyStatic, {
    root: pageFolder,
    preCompressed: true,
    cacheControl: false,
    setHeaders: (reply: FastifyReply, path: string): void => void reply.headers(pageHeaders(pageFolder, path)),
  });
  return app;
}
