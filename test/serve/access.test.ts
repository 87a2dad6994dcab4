import { createHash } from "node:crypto";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { type IncomingMessage, request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { afterAll, describe, expect, test } from "vitest";
import { FACTS_PATH } from "../../server/serve/control/facts.ts";
import type { Api } from "../../shared/api.ts";
import { repository } from "../support/sandbox.ts";
import { startServer } from "../support/server.ts";

const server = await startServer();
const { token } = server;
const owner = await server.attach();
const bearer = { authorization: `Bearer ${token}` };

// Whatever the tests did, the owner is still attached, and nothing was printed.
afterAll(async () => {
  await using _ = server;
  await owner.sync();
  expect(server.process.output.stderr).toBe("");
});

async function ask(path: string, headers: Record<string, string> = {}, method = "GET", body?: string) {
  const sent = request({ host: "127.0.0.1", port: server.port, path, method, headers, agent: false }).end(body);
  const [response] = (await once(sent, "response")) as [IncomingMessage];
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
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

describe("the API", () => {
  test("a guest may use none of it, not even a driver", async () => {
    const { token, terminal, id } = await server.share("drive");
    const routes = {
      "GET api/status": undefined,
      "POST api/stop": undefined,
      "POST api/rotate-token": undefined,
      "POST api/terminals": { kind: "shell" },
      "PATCH api/terminals/:id": { name: "mine" },
      "DELETE api/terminals/:id": undefined,
      "GET api/shares": undefined,
      "POST api/shares": { terminal, role: "drive" },
      "DELETE api/shares/:id": undefined,
    } satisfies Record<keyof Api, unknown>;
    for (const [route, body] of Object.entries(routes)) {
      const answer = await server.api(route.replace(":id", route.includes("shares") ? id : terminal), body, token);
      expect([route, answer]).toMatchObject([route, { status: 403, body: { reason: "forbidden" } }]);
    }
    expect((await server.api("POST api/access", undefined, token)).status).toBe(204);
    expect((await server.api("GET api/shares")).body).toHaveLength(1);
  });

  test("what the control socket tells is not on the port, and wrong tokens lock nobody out", async () => {
    expect((await ask(FACTS_PATH, bearer)).status).toBe(404);
    for (let attempt = 0; attempt < 50; attempt++) await server.api("GET api/status", undefined, `wrong${attempt}`);
    expect((await server.api("GET api/status")).status).toBe(200);
  });

  test("opens, renames and closes a terminal, whose links go with it", async () => {
    const { body: shell } = await server.api("POST api/terminals", { kind: "shell", cwd: server.box.home });
    expect(shell).toMatchObject({ kind: "shell", cwd: server.box.home });
    expect((await server.api(`PATCH api/terminals/${shell.id}`, { name: "logs" })).body.name).toBe("logs");
    const guest = await server.share("view", { terminal: shell.id });
    expect(await server.api(`DELETE api/terminals/${shell.id}`)).toEqual({ status: 204, body: null });
    expect((await server.api("POST api/access", undefined, guest.token)).body.reason).toBe("revoked");
    expect((await server.api(`DELETE api/terminals/${shell.id}`)).status).toBe(404);
  });

  test.each([
    ["terminals", "", 400, "no usable body"],
    ["terminals", "{", 400, "not JSON"],
    ["terminals", '{"kind":"root"}', 400, "kind must be agent or shell"],
    ["terminals", '{"kind":"shell","cwd":"here"}', 400, "cwd must be an absolute path"],
    ["terminals", '{"kind":"shell","cwd":"/no/such/folder"}', 400, "does not exist"],
    ["terminals", '{"kind":"shell","env":{"A":1}}', 400, "env must be"],
    ["shares", '{"terminal":"x","role":"owner"}', 400, "role must be view or suggest or drive"],
    ["shares", '{"terminal":"x","role":"view","secs":5}', 400, "unknown field"],
    ["shares", '{"terminal":"x","role":"view","seconds":1e99}', 400, "seconds must be from 1"],
    ["shares", '{"terminal":"x","role":"view"}', 404, "terminal"],
  ])("POST %s with %j is explained", async (path, body, status, words) => {
    const answer = await ask(`/api/${path}`, { ...bearer, "content-type": "application/json" }, "POST", body);
    expect([answer.status, JSON.parse(answer.body)]).toEqual([status, { message: expect.stringContaining(words) }]);
  });
});
