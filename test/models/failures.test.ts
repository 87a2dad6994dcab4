import dns from "node:dns";
import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import os from "node:os";
import { setTimeout as delay } from "node:timers/promises";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { proxyFor } from "../../server/models/proxy.ts";
import { fails, type Step, says } from "../model/index.ts";
import { apiKey } from "../support/sandbox.ts";
import { listen, pointAt, relayTo, selfSigned } from "./relays.ts";
import { apis, connected } from "./support.ts";

// No name is ever really looked up. A server that starts to listen passes its own address through here.
const realLookup = dns.lookup;
const lookup = vi.spyOn(dns, "lookup");
beforeEach(() => {
  lookup.mockImplementation(((host: string, ...rest: [object, () => void]) => {
    if (host === "127.0.0.1" || host === "unheard.test") return realLookup("127.0.0.1", ...rest);
    setImmediate(rest[1], Object.assign(new Error(`getaddrinfo ENOTFOUND ${host}`), { code: "ENOTFOUND" }));
  }) as never);
});

const error = (message: string, more = {}) => ({ error: { message, ...more } });

describe.each(apis)("%s", (api) => {
  test("each status has a cause and a next step, and is requested once", async () => {
    const cases: [Step, string, boolean, RegExp][] = [
      [fails(401), "auth_failed", false, /API key is invalid.*api_key in .*scripted\.yaml/],
      [fails(403), "auth_failed", false, /lacks access/],
      [fails(404, error("The model `m` does not exist")), "unknown_model", false, /"scripted-model".*model_id/],
      [fails(404, error("model: m", { type: "not_found_error" })), "unknown_model", false, /model_id/],
      [fails(404, "404 page not found"), "wrong_address", false, /base_url.*\/v1/],
      [fails(429, ""), "rate_limited", true, /rate/],
      [fails(429, error("too many tokens per minute")), "rate_limited", true, /rate/],
      [fails(429, error("No.", { code: "insufficient_quota" })), "quota_exceeded", false, /billing/],
      [fails(400, error("Your credit balance is too low")), "quota_exceeded", false, /billing/],
      [fails(400, error("No.", { code: "content_filter" })), "content_filter", false, /Rephrase/],
      [fails(422, { detail: [{ loc: ["stream_options"] }] }), "request_rejected", false, /"stream_options: null"/],
      [fails(502, "<html><h1>Bad Gateway</h1></html>"), "service_error", true, /Try again/],
      [fails(529), "service_error", true, /overloaded/],
      ...[
        "context_length_exceeded",
        "This model's maximum context length is 8192 tokens",
        "prompt is too long: 200001 tokens",
        "prompt too long",
        "the request exceeds the available context size",
        "Your input exceeds the context window",
      ].map((said): (typeof cases)[0] => [fails(400, error(said)), "context_overflow", false, /max_context_tokens/]),
    ];
    await using box = await connected({ api, model: cases.map(([step]) => step) });
    for (const [, code, transient, message] of cases) {
      const detail = expect.stringMatching(/^HTTP \d{3}/);
      expect(await box.failure()).toMatchObject({ code, transient, message: expect.stringMatching(message), detail });
    }
    expect(box.model.requests).toHaveLength(cases.length);
  });

  test("a redirect is reported and not followed", async () => {
    await using elsewhere = await connected({ model: says("stolen") });
    const location = `${elsewhere.model.url}/v1/chat/completions`;
    await using box = await connected({ api, model: [fails(307, "", { location })] });
    expect(await box.failure()).toMatchObject({ code: "redirected", message: expect.stringContaining(location) });
    expect(elsewhere.model.requests).toEqual([]);
  });
});

test("the detail never holds the key, even where it is cut", async () => {
  await using box = await connected({ model: [fails(401, error(`${apiKey} ${"x".repeat(560)} ${apiKey} and more`))] });
  const { detail } = await box.failure();
  expect(detail).toContain("[secret]");
  expect(detail).not.toContain("sk-");
});

test("Retry-After is passed on, in each of its forms", async () => {
  const date = new Date(Date.now() + 3_600_000).toUTCString();
  const headers = [
    { "retry-after": "7" },
    { "retry-after-ms": "250" },
    { "retry-after": date },
    { "retry-after": "?" },
  ];
  await using box = await connected({ model: headers.map((each) => fails(429, "", each as never)) });
  const waits = [];
  for (const _ of headers) waits.push((await box.failure()).retryAfterMs);
  expect(waits).toEqual([7000, 250, expect.closeTo(3_600_000, -6), undefined]);
});

test("a refused connection is transient only if the address has answered", async () => {
  await using never = await connected();
  // By a name of its own, since an earlier test's server may have answered on the same port.
  pointAt(never, never.model.url.replace("127.0.0.1", "unheard.test"));
  await never.model.close();
  expect(await never.failure()).toMatchObject({ code: "connection_refused", transient: false });

  await using box = await connected({ model: says("ok") });
  await box.ask();
  await box.model.close();
  // The first request may yet go out on the closed connection.
  expect((await box.failure()).transient).toBe(true);
  expect(await box.failure()).toMatchObject({ code: "connection_refused", transient: true });
});

test("an unknown host", async () => {
  await using box = await connected();
  pointAt(box, "http://model.test");
  expect(await box.failure()).toMatchObject({
    code: "dns_failed",
    transient: false,
    detail: "getaddrinfo ENOTFOUND model.test",
  });
});

test("a machine with no network is told so first", async () => {
  await using box = await connected();
  pointAt(box, "http://model.test");
  const interfaces = vi.spyOn(os, "networkInterfaces");
  box.defer(() => interfaces.mockRestore());
  interfaces.mockReturnValue({ eth0: [{ address: "192.0.2.1", internal: false }] } as never);
  expect((await box.failure()).message).toMatch(/^Could not resolve/);
  interfaces.mockReturnValue({ lo: [{ address: "127.0.0.1", internal: true }] } as never);
  expect((await box.failure()).message).toMatch(/^This machine seems to have no network.*Could not resolve/);
});

test("a connection that is never made times out, and can be interrupted before that", async () => {
  await using box = await connected();
  pointAt(box, "http://model.test", { http_connect_timeout: 0.1 });
  const stop = new AbortController();
  lookup.mockImplementation((() => stop.abort("interrupted")) as never);
  await expect(box.ask(undefined, { signal: stop.signal })).rejects.toBe("interrupted");
  expect(await box.failure()).toMatchObject({ code: "timeout", transient: true });
});

test("the read timeout counts silence, before the reply or within it, and not the reply's length", async () => {
  const silent: Step = (reply) => once(reply.response, "close");
  const stalls: Step = (reply, request) => [reply.text("Half"), silent(reply, request)][1];
  const outlastsTheOthers: Step = async (reply) => {
    reply.text("Slow");
    while (failures.length < 2) await delay(50, reply.response.write(": still here\n\n"));
  };
  const profile = { http_read_timeout: 1 };
  await using box = await connected({ profile, model: [outlastsTheOthers, silent, stalls] });
  const failures: unknown[] = [];
  const slow = box.ask();
  await box.model.waitForRequest(1);
  await Promise.all([0, 1].map(async () => failures.push(await box.failure())));
  const timeout = { code: "timeout", transient: true, message: expect.stringContaining("http_read_timeout") };
  expect(failures).toMatchObject([timeout, timeout]);
  expect((await slow).text).toBe("Slow");
});

test("a certificate that is not trusted is refused, unless its authority is named or verify_ssl is off", async () => {
  await using box = await connected({ model: says("ok") });
  const url = `https://${await listen(box, selfSigned(box))}`;
  pointAt(box, url);
  expect(await box.failure()).toMatchObject({ code: "tls_failed", transient: false });
  const env = { NODE_EXTRA_CA_CERTS: box.path("~/private.pem") };
  expect(await box.run(["run", "hi"], { env })).toMatchObject({ code: 0, stdout: "ok\n" });
  await using trusting = await connected();
  pointAt(trusting, url, { verify_ssl: false });
  expect((await trusting.ask()).text).toBe("ok");
});

test("HTTPS to a plain port suggests http://", async () => {
  await using box = await connected();
  pointAt(box, box.model.url.replace("http", "https"));
  expect(await box.failure()).toMatchObject({ code: "tls_failed", message: expect.stringContaining("http://") });
});

describe.each(["http", "https"])("%s through a proxy", (scheme) => {
  /** A proxy that knows one host, model.test, and one user. */
  async function proxied(login: string, profile = {}) {
    const box = await connected({ model: says("ok") });
    const secure = Number((await listen(box, selfSigned(box))).split(":")[1]);
    const isKnown = (header?: string) => header === `Basic ${btoa("me:proxy-password")}`;
    const proxy = createServer((incoming, response) => {
      if (isKnown(incoming.headers["proxy-authorization"])) relayTo(box.model.url)(incoming, response);
      else response.writeHead(407).end("Who are you?");
    }).on("connect", ({ headers }, socket) => {
      if (!isKnown(headers["proxy-authorization"])) return void socket.end("HTTP/1.1 407 No\r\n\r\n");
      socket.write("HTTP/1.1 200 OK\r\n\r\n");
      socket.pipe(connect(secure, "127.0.0.1")).pipe(socket);
      box.defer(() => socket.destroy());
    });
    box.env[`${scheme.toUpperCase()}_PROXY`] = `http://${login}${await listen(box, proxy)}`;
    pointAt(box, `${scheme}://model.test`, { verify_ssl: false, ...profile });
    return Object.assign(box, { proxy });
  }

  test("a request arrives", async () => {
    await using box = await proxied("me:proxy-password@");
    expect([(await box.ask()).text, (await box.ask()).text]).toEqual(["ok", "ok"]);
  });

  test("a missing login is named", async () => {
    await using box = await proxied("");
    expect(await box.failure()).toMatchObject({ code: "proxy_auth", transient: false });
  });

  test("a proxy that is down is named", async () => {
    await using box = await proxied("");
    box.proxy.close();
    expect(await box.failure()).toMatchObject({
      code: "proxy_failed",
      message: expect.stringMatching(/_PROXY.*bypass/),
    });
  });

  test("bypass_proxy goes direct", async () => {
    await using box = await proxied("me:proxy-password@", { bypass_proxy: true });
    expect((await box.failure()).code).toBe("dns_failed");
  });
});

test.each([
  ["https://a.model.test", "model.test", false],
  ["https://a.model.test", "other.test, .MODEL.test", false],
  ["https://model.test", "model.test:443", false],
  ["https://model.test", "*", false],
  ["https://localhost:1", "", false],
  ["https://model.test", "model.test:8443", true],
  ["https://mymodel.test", "model.test", true],
])("%s with NO_PROXY=%s is proxied: %s", (url, NO_PROXY, isProxied) => {
  const expected = isProxied ? { variable: "ALL_PROXY", address: "http://proxy.test:1" } : undefined;
  expect(proxyFor(new URL(url), { NO_PROXY, ALL_PROXY: "proxy.test:1" })).toEqual(expected);
});
