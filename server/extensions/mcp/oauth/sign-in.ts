import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { auth, computeScopeUnion, extractWWWAuthenticateParams } from "@modelcontextprotocol/client";
import { unlessAborted } from "../../../base/abort.ts";
import { errorText, IcodeError } from "../../../base/problem.ts";
import type { McpServer } from "../../../config/mcp-schema.ts";
import { hasOwnAuthorization } from "../failure.ts";
import { Fetcher } from "../fetch.ts";
import { fillIn, type Surroundings, titleOf } from "../settings.ts";
import { CALLBACK_PATH, Provider } from "./provider.ts";
import { GrantStore } from "./store.ts";

const PATIENCE_MINUTES = 10;

/** What the user is asked to do. */
export interface Invitation {
  url: string;
  /** Takes the address at which a browser on another machine ended up. False: it is not this sign-in's. */
  paste(address: string): boolean;
}

/** Resolves once the tokens are saved. */
export async function signIn(
  written: McpServer,
  around: Surroundings,
  invite: (invitation: Invitation) => void,
  cancel: AbortSignal,
): Promise<void> {
  const signal = AbortSignal.any([cancel, AbortSignal.timeout(PATIENCE_MINUTES * 60_000)]);
  const server = await fillIn(written, around, signal);
  const failed = (why: string, detail?: string): IcodeError =>
    new IcodeError("mcp_sign_in_failed", `Could not sign in to the ${titleOf(server)}. ${why}`, detail);
  if (server.transport !== "http" || hasOwnAuthorization(server)) {
    throw failed("Signing in is for an http server with no Authorization among its headers.");
  }
  const store = new GrantStore(server.url ?? "", around);
  const [fetcher, listener] = [new Fetcher(server, around.env), createServer()];
  try {
    const port = await listen(listener, server, store);
    const provider = new Provider(server, store, port);
    const { resourceMetadataUrl, scope } = await challengeOf(server, fetcher, signal);
    const options = {
      ...{ serverUrl: server.url ?? "", resourceMetadataUrl, fetchFn: fetcher.fetch },
      scope: computeScopeUnion(server.oauth.scope, scope, store.read().scope),
    };
    await unlessAborted(auth(provider, { ...options, forceReauthorization: true }), signal);
    const url = provider.authorizationUrl;
    // A client with credentials of its own needs nobody.
    if (!url) return;
    if (!/^https?:$/.test(url.protocol)) throw failed("Its sign-in page is not a web address. Tell whoever runs it.");
    const answer = await unlessAborted(
      answerTo(listener, provider.state(), (paste) => invite({ url: url.href, paste })),
      signal,
    );
    const [authorizationCode, iss] = [answer.get("code"), answer.get("iss") ?? undefined];
    if (!authorizationCode)
      throw failed("Access was not given. Try again, and allow it.", answer.get("error") ?? undefined);
    await unlessAborted(auth(provider, { ...options, authorizationCode, iss }), signal);
  } catch (error) {
    if (signal.aborted)
      throw failed(cancel.aborted ? "It was cancelled." : `${PATIENCE_MINUTES} minutes passed. Try again.`);
    if (error instanceof IcodeError) throw error;
    const detail = around.secrets.mask(errorText(error)).slice(0, 500);
    throw failed("Check that it offers OAuth, and whether it needs an oauth.client_id.", detail);
  } finally {
    listener.close().closeAllConnections();
    await fetcher.close();
  }
}

/** Says whether there was a sign-in to forget. */
export async function signOut(written: McpServer, around: Surroundings, signal: AbortSignal): Promise<boolean> {
  return new GrantStore((await fillIn(written, around, signal)).url ?? "", around).remove();
}

/** On the port of the last sign-in if it is free, since a client that was registered then knows only that one. */
async function listen(listener: Server, { oauth }: McpServer, store: GrantStore): Promise<number> {
  const on = (port: number): Promise<unknown> => once(listener.listen(port, "127.0.0.1"), "listening");
  const last = store.read().port;
  await on(oauth.callback_port ?? last ?? 0).catch(() => {
    if (!oauth.callback_port) return on(0);
    throw new IcodeError(
      "port_in_use",
      `Port ${oauth.callback_port} is not free. Free it, or change oauth.callback_port.`,
    );
  });
  const { port } = listener.address() as AddressInfo;
  if (port !== last) store.change({ port, ...(!oauth.client_id && { client: undefined }) });
  return port;
}

/** A request without a token is told where to sign in, and for what. */
async function challengeOf(
  { url = "", timeout }: McpServer,
  { fetch }: Fetcher,
  signal: AbortSignal,
): Promise<ReturnType<typeof extractWWWAuthenticateParams>> {
  const response = await fetch(url, {
    method: "POST",
    headers: { "content-type": "application/json", accept: "application/json, text/event-stream" },
    body: JSON.stringify({ jsonrpc: "2.0", id: 0, method: "tools/list" }),
    signal: AbortSignal.any([signal, AbortSignal.timeout(timeout * 1000)]),
  });
  await response.body?.cancel();
  return extractWWWAuthenticateParams(response);
}

/** The query with which the browser comes back, by itself or by way of the user. Only this sign-in's `state` counts. */
function answerTo(
  listener: Server,
  state: string,
  invite: (paste: Invitation["paste"]) => void,
): Promise<URLSearchParams> {
  return new Promise((resolve) => {
    const queryOf = (address: string): URLSearchParams | undefined => {
      const query = new URLSearchParams(/\?([^#]*)/.exec(address.replace(/\s/g, ""))?.[1]);
      return query.get("state") === state && (query.has("code") || query.has("error")) ? query : undefined;
    };
    listener.on("request", ({ url = "" }, response) => {
      const query = url.startsWith(CALLBACK_PATH) ? queryOf(url) : undefined;
      response.writeHead(query ? 200 : 404, { "content-type": "text/plain; charset=utf-8" });
      response.end(query ? "You can close this page and go back to icode.\n" : "icode is not waiting for this.\n");
      if (query) response.once("close", () => resolve(query));
    });
    invite((address) => {
      const query = queryOf(address);
      if (query) resolve(query);
      return query !== undefined;
    });
  });
}
