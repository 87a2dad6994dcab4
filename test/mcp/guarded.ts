import { createHash, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { Sandbox } from "../support/sandbox.ts";

type Handler = (request: IncomingMessage, response: ServerResponse, body: string) => unknown;

/** A server on this machine that keeps what it is sent. */
export async function listen(box: Sandbox, handle: Handler) {
  const seen: { url: string; headers: IncomingMessage["headers"]; body: string }[] = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    seen.push({ url: request.url, headers: request.headers, body });
    handle(request, response, body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  box.defer(() => server.close().closeAllConnections());
  return { origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, seen };
}

const json = (response: ServerResponse, value: object, status = 200) =>
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(value));

/** Answers as an MCP server whose one tool says what authorization it was called with. */
export const whoami: Handler = (request, response, body) => {
  if (request.method !== "POST") return response.writeHead(405).end();
  const { id, method, params } = JSON.parse(body);
  const result = {
    initialize: { ...params, capabilities: { tools: {} }, serverInfo: { name: "whoami", version: "1.0" } },
    "tools/list": { tools: [{ name: "whoami", inputSchema: { type: "object" } }] },
    "tools/call": { content: [{ type: "text", text: `You are ${request.headers.authorization}` }] },
  }[method];
  return result ? json(response, { jsonrpc: "2.0", id, result }) : response.writeHead(202).end();
};

/** An MCP server behind OAuth, and at another address the server that signs its users in. */
export async function guarded(box: Sandbox) {
  const valid = { access: "", refresh: "", challenge: "" };
  const issuer = await listen(box, (request, response, body) => {
    const { origin } = issuer;
    const { pathname, searchParams: query } = new URL(request.url, origin);
    const form = new URLSearchParams(body);
    if (pathname === "/register") return json(response, { ...JSON.parse(body), client_id: "registered" }, 201);
    if (pathname === "/authorize") {
      valid.challenge = query.get("code_challenge");
      const location = `${query.get("redirect_uri")}?code=the-code&state=${query.get("state")}`;
      return response.writeHead(302, { location }).end();
    }
    if (pathname !== "/token") {
      const endpoints = { authorization: "authorize", token: "token", registration: "register" };
      return json(response, {
        ...{ issuer: origin, response_types_supported: ["code"], code_challenge_methods_supported: ["S256"] },
        ...Object.fromEntries(Object.entries(endpoints).map(([key, path]) => [`${key}_endpoint`, `${origin}/${path}`])),
      });
    }
    const proof = createHash("sha256")
      .update(String(form.get("code_verifier")))
      .digest("base64url");
    if (proof !== valid.challenge && form.get("refresh_token") !== valid.refresh) {
      return json(response, { error: "invalid_grant" }, 400);
    }
    [valid.access, valid.refresh] = [`access-${randomUUID()}`, `refresh-${randomUUID()}`];
    return json(response, { token_type: "Bearer", access_token: valid.access, refresh_token: valid.refresh });
  });
  const server = await listen(box, (request, response, body) => {
    const { origin } = server;
    if (request.url === "/about") return json(response, { resource: origin, authorization_servers: [issuer.origin] });
    if (valid.access && request.headers.authorization === `Bearer ${valid.access}`)
      return whoami(request, response, body);
    return response.writeHead(401, { "www-authenticate": `Bearer resource_metadata="${origin}/about"` }).end();
  });
  return { url: `${server.origin}/mcp`, server, issuer, valid };
}

/** Where a browser would end up, without going there. */
export async function redirectOf(url: string): Promise<string> {
  return (await fetch(url, { redirect: "manual" })).headers.get("location");
}
