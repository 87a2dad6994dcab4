import { createHash } from "node:crypto";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { type IncomingMessage, request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { afterAll, afterEach, describe, expect, test, vi } from "vitest";
import { limits } from "../../shared/limits.ts";
import { HEARTBEAT_MS } from "../../shared/protocol.ts";
import { repository } from "../support/sandbox.ts";
import { knock, SocketViewer } from "../support/viewer.ts";
import { rig, token } from "./rig.ts";

const server = await rig();
const owner = await server.attach();
const bearer = { authorization: `Bearer ${token}` };
afterAll(() => server[Symbol.asyncDispose]());

// Whatever a test did, the owner is still attached, and nobody else's keys reached the program.
afterEach(async () => {
  vi.useRealTimers();
  owner.type("still here");
  expect(await server.puppet.typed("still here")).toBe("still here");
  server.puppet.input = "";
});

async function ask(path: string, headers: Record<string, string> = {}, method = "GET") {
  const sent = request({ host: "127.0.0.1", port: server.port, path, method, headers, agent: false }).end();
  const [response] = (await once(sent, "response")) as [IncomingMessage];
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

async function openSilently(link = server.link) {
  const viewer = new SocketViewer(link);
  await once(viewer.socket, "open");
  return viewer;
}

describe("HTTP", () => {
  test("only the page and /healthz are open", async () => {
    expect(await ask("/healthz")).toMatchObject({ status: 200, body: '{"status":"ok"}' });
    expect((await ask("/")).status).toBe(200);
    for (const path of ["/api/access", "/api/socket", "/api/other", `/api/access?token=${token}`]) {
      for (const method of ["GET", "POST"]) {
        const { status, body } = await ask(path, { cookie: `token=${token}` }, method);
        expect([status, JSON.parse(body).reason]).toEqual([401, "bad_token"]);
      }
    }
    expect((await ask("/api/access", { authorization: `Bearer ${token}x` }, "POST")).status).toBe(401);
    expect((await ask("/api/access", bearer, "POST")).status).toBe(204);
    expect((await ask("/api/other", bearer)).status).toBe(404);
  });

  test.each(["/../icode.cjs", "/%2e%2e/icode.cjs", "/%", "/%00", "/assets/", "/missing.js"])(
    "%s is refused without a stack trace",
    async (path) => {
      const { status, body } = await ask(path);
      expect([400, 403, 404]).toContain(status);
      expect(body).not.toContain(repository);
    },
  );

  test("the page has a strict policy that allows exactly its own inline script, and only relative addresses", async () => {
    const { headers, body } = await ask("/");
    const hash = createHash("sha256").update(String(/<script>(.+?)<\/script>/s.exec(body)?.[1]));
    expect(String(headers["content-security-policy"]).split("; ")).toEqual(
      expect.arrayContaining([
        "default-src 'none'",
        `script-src 'self' 'sha256-${hash.digest("base64")}'`,
        "connect-src 'self'",
        "frame-ancestors 'none'",
      ]),
    );
    expect(headers).toMatchObject({ "x-content-type-options": "nosniff", "cache-control": "no-cache" });
    expect(body).not.toMatch(/(src|href)="(\/|https?:)/);
    const again = await ask("/", { "if-none-match": String(headers.etag) });
    expect(again.status).toBe(304);
    expect(again.headers["content-security-policy"]).toBe(headers["content-security-policy"]);
  });

  test.each(["br", "gzip"])("files are served precompressed with %s, and hashed ones are immutable", async (coding) => {
    const script = readdirSync(join(repository, "dist/web/assets")).find((name) => name.endsWith(".js"));
    const { headers } = await ask(`/assets/${script}`, { "accept-encoding": coding });
    expect(headers).toMatchObject({ "content-encoding": coding, "cache-control": expect.stringMatching(/immutable/) });
    expect(headers["content-type"]).toContain("javascript");
    expect((await ask("/", { "accept-encoding": coding })).headers["content-encoding"]).toBe(coding);
  });
});

describe("Host and Origin", () => {
  const here = `127.0.0.1:${server.port}`;
  const upgrade = { connection: "upgrade", upgrade: "websocket" };

  test.each([here, "localhost:9000", "LOCALHOST", "[::1]:9000"])("a tab at %s is let in", async (host) => {
    const viewer = await server.attach({ headers: { host, origin: `http://${host}` } });
    expect(viewer.all("screen")).toHaveLength(1);
    await viewer.close();
  });

  test.each([
    ["a rebound name", { host: "rebound.test", origin: "http://rebound.test" }, "bad_host"],
    ["a name that starts like ours", { host: "localhost.rebound.test" }, "bad_host"],
    ["another site", { origin: "https://elsewhere.test" }, "bad_origin"],
    ["another local port", { origin: "http://127.0.0.1:3000" }, "bad_origin"],
    ["a sandboxed page", { origin: "null" }, "bad_origin"],
  ])("%s is refused with the reason, even with the token", async (_, headers, reason) => {
    const api = await ask("/api/access", { ...bearer, ...headers }, "POST");
    const refusal = JSON.parse(api.body);
    expect([api.status, refusal]).toMatchObject([403, { reason, retry: false }]);
    expect(await ask("/api/socket", { ...upgrade, ...headers })).toMatchObject({ status: 403, body: refusal.message });
    expect(await ask("/", headers)).toMatchObject({ status: 403, body: refusal.message });
  });

  test("there is no other socket, and none that takes the token in its address", async () => {
    for (const path of ["/", "/healthz", `/api/socket?token=${token}`])
      expect((await ask(path, upgrade)).status).toBe(404);
  });
});

describe("the socket", () => {
  test.each(["", "wrong", token.slice(0, -1), token.toUpperCase()])(
    "the token %j gets only a refusal",
    async (wrong) => {
      const stranger = await knock(server.link, { token: wrong });
      stranger.send({ type: "hello", version: 1, token });
      stranger.type("intruding");
      expect(await stranger.closed).toBe(1008);
      expect(stranger.messages).toMatchObject([{ type: "refused", reason: "bad_token", retry: false }]);
      expect(stranger.receivedBytes).toBe(0);
    },
  );

  test.each([
    [{ type: "input", data: "intruding" }, "bad_token"],
    [{ type: "hello", version: 2, token }, "bad_version"],
    [{ type: "hello", version: 1, token: [token] }, "bad_message"],
  ])("%j as the first message is refused", async (first, reason) => {
    const stranger = await openSilently();
    stranger.send(first as never);
    await stranger.closed;
    expect(stranger.messages).toMatchObject([{ type: "refused", reason }]);
  });

  test.each(["", "{", "null", "[]", '{"type":"dance"}', '{"type":"input","data":7}', Buffer.from([0, 255])])(
    "junk (%j) ends only the socket that sent it",
    async (junk) => {
      const viewer = await server.attach();
      viewer.socket.send(junk);
      expect(await viewer.next("refused")).toMatchObject({ reason: "bad_message", retry: false });
      await viewer.closed;
    },
  );

  test.each([true, false])("a message over the limit is refused (compressed: %s)", async (perMessageDeflate) => {
    const viewer = await server.attach({ perMessageDeflate });
    viewer.send({ type: "input", data: "x".repeat(limits.socketMessageBytes) });
    expect(await viewer.closed).toBe(1009);
  });

  test("a socket that says nothing is closed after five seconds", async () => {
    vi.useFakeTimers({ toFake: ["setTimeout"] });
    const [silent, slow] = [await openSilently(), await openSilently()];
    vi.advanceTimersByTime(limits.authenticateMs - 1);
    slow.send({ type: "hello", version: 1, token });
    await once(slow.socket, "message");
    vi.advanceTimersByTime(1);
    await silent.closed;
    expect(silent.messages).toMatchObject([{ type: "refused", reason: "timeout", retry: true }]);
    expect(slow.all("refused")).toEqual([]);
    await slow.close();
  });

  test("silent sockets never keep the owner out", async () => {
    const strangers = await Promise.all(Array.from({ length: 210 }, () => openSilently()));
    await Promise.race(strangers.map(({ closed }) => closed));
    const viewer = await server.attach();
    expect(viewer.all("screen")).toHaveLength(1);
    await Promise.all([viewer, ...strangers].map((each) => each.close()));
  });

  test("the viewer after the hundredth is told the limit, and gets in once one leaves", async () => {
    await using own = await rig();
    const viewers = await Promise.all(Array.from({ length: limits.viewersPerTerminal }, () => own.attach()));
    const refusal = await (await knock(own.link)).next("refused");
    expect(refusal).toMatchObject({ reason: "full", retry: true, message: expect.stringContaining("100 viewers") });
    await viewers[0]?.sync();
    await viewers[1]?.close();
    await viewers[0]?.next("viewers", ({ count }) => count === 99);
    expect((await own.attach()).all("viewers")).toMatchObject([{ count: 100 }]);
  });

  test("the heartbeat keeps a quiet viewer and drops a dead one, and no timer is left when all have gone", async () => {
    vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
    const [quiet, dead] = [await server.attach(), await server.attach({ autoPong: false })];
    for (let beat = 0; beat < 3; beat++) {
      vi.advanceTimersByTime(HEARTBEAT_MS);
      await quiet.next("heartbeat");
      // Its pong was sent first, so the server has read that by the time it answers this.
      quiet.socket.ping();
      await once(quiet.socket, "pong");
    }
    await dead.closed;
    expect(quiet.socket.readyState).toBe(quiet.socket.OPEN);
    await owner.sync();
    await quiet.close();
    await owner.next("viewers", ({ count }) => count === 1);
    expect(vi.getTimerCount()).toBe(0);
  });
});
