import { isIP, type LookupFunction } from "node:net";
import { pipeline, type Readable } from "node:stream";
import { createBrotliDecompress, createUnzip } from "node:zlib";
import { Agent, type Dispatcher, ProxyAgent } from "undici";
import { version } from "../../../package.json";
import { unlessAborted } from "../../base/abort.ts";
import type { Env } from "../../base/home.ts";
import { errorText, IcodeError } from "../../base/problem.ts";
import { proxyFor } from "../../models/proxy.ts";
import { addressesOf } from "./addresses.ts";

export const MAX_BODY_MIB = 2;

export interface WebRequest {
  url: URL;
  /** The user has named its origin, so it need not be public. */
  trusted: boolean;
  headers: Record<string, string>;
  /** Makes it a POST. */
  json?: unknown;
}

export interface WebResponse {
  status: number;
  contentType: string;
  location: string | undefined;
  body: Buffer;
  /** Whether there was more than the limit. */
  cut: boolean;
}

/** Runs `work` with a signal that also aborts at the timeout, and explains that if it comes. */
export async function withinSeconds<Result>(
  seconds: number,
  host: string,
  signal: AbortSignal,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const timeout = AbortSignal.timeout(seconds * 1000);
  const either = AbortSignal.any([signal, timeout]);
  try {
    // Neither a name's look-up nor a connection in the making heeds a signal.
    return await unlessAborted(work(either), either);
  } catch (error) {
    if (timeout.aborted)
      throw new IcodeError("web_timeout", `${host} did not answer within ${seconds} s. Try again later.`);
    if (error instanceof IcodeError) throw error;
    throw new IcodeError("web_failed", `Could not get an answer from ${host}. Check the address.`, errorText(error));
  }
}

/** One request, to an address that has been checked. It follows no redirect and keeps no cookie. */
export async function request(
  { url, trusted, headers, json }: WebRequest,
  env: Env,
  signal: AbortSignal,
): Promise<WebResponse> {
  const { dispatcher, origin } = await route(url, trusted, env);
  try {
    signal.throwIfAborted();
    const own = { host: url.host, "user-agent": `icode/${version}`, "accept-encoding": "gzip, br" };
    const response = await dispatcher.request({
      ...{ origin, path: url.pathname + url.search, signal, headersTimeout: 0, bodyTimeout: 0 },
      method: json ? "POST" : "GET",
      headers: { ...own, ...(json ? { "content-type": "application/json" } : {}), ...headers },
      body: json ? JSON.stringify(json) : undefined,
    });
    const header = (name: string): string | undefined => [response.headers[name]].flat()[0];
    // A redirect often names an encoding and has no body, which would not unpack.
    const isBodiless = header("content-length") === "0" || (response.statusCode >= 300 && header("location"));
    const content = await readUpToLimit(response.body, isBodiless ? "" : header("content-encoding")?.toLowerCase());
    return {
      status: response.statusCode,
      contentType: header("content-type") ?? "",
      location: header("location"),
      ...content,
    };
  } finally {
    void dispatcher.destroy();
  }
}

/** The name is looked up once: a second answer could differ from the one that was checked. */
async function route(url: URL, trusted: boolean, env: Env): Promise<{ dispatcher: Dispatcher; origin: string }> {
  const proxy = proxyFor(url, env);
  if (proxy && trusted)
    return { dispatcher: new ProxyAgent({ uri: proxy.address, proxyTunnel: false }), origin: url.origin };
  const found = (await addressesOf(url, trusted)).map((address) => ({ address, family: isIP(address) }));
  if (!proxy) {
    const lookup: LookupFunction = (_host, _options, answer) => process.nextTick(answer, null, found);
    return { dispatcher: new Agent({ connect: { lookup, autoSelectFamily: true } }), origin: url.origin };
  }
  // The proxy is given the address, and the name goes only into the TLS handshake.
  const pinned = new URL(url);
  pinned.hostname = found.find(({ family }) => family === 4)?.address ?? `[${found[0]?.address}]`;
  const requestTls = pinned.hostname === url.hostname ? {} : { servername: url.hostname };
  return { dispatcher: new ProxyAgent({ uri: proxy.address, requestTls }), origin: pinned.origin };
}

/** The limit counts what comes out of the compression. */
async function readUpToLimit(raw: Readable, encoding = ""): Promise<Pick<WebResponse, "body" | "cut">> {
  const limit = MAX_BODY_MIB * 2 ** 20;
  const unpacker = encoding === "br" ? createBrotliDecompress() : /gzip|deflate/.test(encoding) && createUnzip();
  const chunks: Buffer[] = [];
  let bytes = 0;
  // A failure anywhere in the pipeline comes out of its last stream.
  for await (const chunk of unpacker ? pipeline(raw, unpacker, () => {}) : raw) {
    chunks.push(chunk);
    bytes += chunk.length;
    if (bytes > limit) break;
  }
  return { body: Buffer.concat(chunks, Math.min(bytes, limit)), cut: bytes > limit };
}
