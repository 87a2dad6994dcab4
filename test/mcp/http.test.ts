import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Secrets } from "../../server/base/secrets.ts";
import { mcpServerSchema } from "../../server/config/mcp-schema.ts";
import { tryServer } from "../../server/extensions/mcp/trial.ts";
import { drive } from "../agent/harness.ts";
import { calls, says } from "../model/index.ts";
import { type Sandbox, sandbox } from "../support/sandbox.ts";
import { guarded, listen, redirectOf, whoami } from "./guarded.ts";
import { agentWith } from "./support.ts";

function attempt(box: Sandbox, url: string, more = {}, env = {}) {
  const server = mcpServerSchema.parse({ name: "s", transport: "http", url, ...more });
  const around = { env: { ...box.env, ...env }, secrets: new Secrets(), cwd: box.project };
  return tryServer(server, around, new AbortController().signal);
}

test("redirects stay within the origin, proxies are used, and bad answers are explained", async () => {
  await using box = await sandbox();
  const other = await listen(box, whoami);
  const { origin, seen } = await listen(box, (request, response, body) => {
    const redirect = (status, location) => () => response.writeHead(status, { location }).end();
    const pour = () => response.write("x".repeat(2 ** 20), (error) => error || pour());
    const answer = {
      "/moved": redirect(308, "/mcp"),
      "/as-get": redirect(302, "/mcp"),
      "/away": redirect(307, `${other.origin}/mcp`),
      "/page": () => response.writeHead(200, { "content-type": "text/html" }).end("<html>"),
      "/flood": () => response.writeHead(200, { "content-type": "text/event-stream" }) && pour(),
      "/mute": () => body.includes("notifications/") || whoami(request, response, body),
      "/drop": () => response.destroy(),
      "/fail": () => response.writeHead(500).end(`Bad: ${request.headers["x-api-key"]}`),
    }[request.url];
    return answer ? answer() : whoami(request, response, body);
  });
  const headers = { "X-Api-Key": "the-key-of-the-server" };
  const paths = ["moved", "as-get", "away", "page", "flood", "drop", "fail"];
  const trials = await Promise.all(paths.map((path) => attempt(box, `${origin}/${path}`, { headers })));
  expect(trials.map(({ report, problem }) => report?.identity ?? problem.code)).toEqual([
    ...[
      "whoami 1.0",
      "mcp_redirected",
      "mcp_redirected",
      "mcp_nonsense",
      "mcp_too_large",
      "mcp_unreachable",
      "mcp_http",
    ],
  ]);
  expect(trials.at(-1).problem.detail).toMatch(/Bad: \[secret\]$/);
  expect(seen.every(({ headers }) => headers["x-api-key"])).toBe(true);
  expect(other.seen).toEqual([]);
  expect((await attempt(box, `${origin}/mute`, { timeout: 1 })).problem.code).toBe("mcp_timeout");

  // Only the proxy is ever asked for this name.
  const proxied = await attempt(box, "http://mcp.invalid/mcp", {}, { HTTP_PROXY: other.origin });
  expect([proxied.report.tools, other.seen[0].url]).toEqual([["whoami"], "http://mcp.invalid/mcp"]);
});

test("a call to a server that has forgotten its session is made again in a new one", async () => {
  await using box = await sandbox({ model: [calls("whoami"), says("Done.")] });
  let sessions = 0;
  const { origin } = await listen(box, (request, response, body) => {
    if (body.includes('"initialize"')) response.setHeader("mcp-session-id", ++sessions);
    return body.includes("tools/call") && sessions === 1
      ? response.writeHead(404).end()
      : whoami(request, response, body);
  });
  box.writeFiles(agentWith([{ name: "s", transport: "http", url: origin }]));
  const core = await drive(box, { approval: "bypass" });
  core.prompt("Go");
  await core.idle();
  expect([sessions, ...box.model.requests[1].toolResults]).toEqual([2, "You are undefined"]);
});

test("signing in from a browser elsewhere, renewing and signing out", async () => {
  await using box = await sandbox({ model: [calls("whoami"), says("Done.")] });
  const { url, server, issuer, valid } = await guarded(box);
  box.writeFiles(agentWith([{ name: "team", transport: "http", url, headers: { "X-Team": "only-for-the-server" } }]));
  expect((await attempt(box, url)).problem.message).toContain("`icode mcp login s`");
  expect(issuer.seen).toEqual([]);

  const login = box.spawn(["mcp", "login", "team"]);
  const back = await redirectOf(/http\S+/.exec(await login.waitFor("Paste"))[0]);
  login.child.stdin.write(`${back.replace("state=", "state=x")}\n`);
  await login.waitFor("That is not it");
  login.child.stdin.write(` ${back}\r\n`);
  expect(await login.exited).toMatchObject({ code: 0, stdout: expect.stringContaining("Signed in") });
  const folder = box.path("~/.icode/mcp-tokens");
  const file = join(folder, readdirSync(folder)[0]);
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(JSON.parse(readFileSync(file, "utf8"))).toMatchObject({ version: 1, tokens: { access_token: valid.access } });

  valid.access = "expired";
  expect(await box.run(["run", "Who am I?"])).toMatchObject({ code: 0 });
  expect(box.model.requests[1].toolResults).toEqual(["You are Bearer [secret]"]);
  expect(JSON.stringify(issuer.seen)).not.toMatch(/only-for-the-server|access-/);

  server.seen.length = 0;
  expect((await attempt(box, `${server.origin}/another`)).problem.code).toBe("mcp_sign_in");
  expect(JSON.stringify(server.seen)).not.toContain("access-");
  expect((await box.run(["mcp", "test", "team"])).stdout).toMatch(/^Connected to whoami 1.0.*Tools: whoami/s);
  expect((await box.run(["mcp", "logout", "team"])).stdout).toContain("Signed out");
  expect(readdirSync(folder)).toEqual([]);
});
