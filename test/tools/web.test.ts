import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { createServer } from "node:http";
import { text as readAll } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test, vi } from "vitest";
import { stringify } from "yaml";
import { addressesOf, isPublic } from "../../server/tools/web/addresses.ts";
import { calls, says } from "../model/index.ts";
import { sandbox } from "../support/sandbox.ts";
import { decline, workshop } from "./workshop.ts";

// Every name leads to this machine, where only these tests' servers are asked for.
vi.mock("node:dns/promises", () => ({ lookup: vi.fn(async () => [{ address: "127.0.0.1", family: 4 }]) }));
vi.mock("../../server/tools/web/addresses.ts", { spy: true });

async function site(routes: Record<string, [status: number, headers: object, body?: string | Buffer]>) {
  const seen = [];
  let connections = 0;
  const server = createServer(async (request, response) => {
    seen.push({ method: request.method, url: request.url, headers: request.headers, body: await readAll(request) });
    const route = routes[request.url.replace(/\?.*/, "")];
    if (route) response.writeHead(route[0], route[1]).end(route[2]);
  });
  await once(server.on("connection", () => connections++).listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { server, seen, port: server.address().port, connections: () => connections };
}

const settings = (tools: object) => ({ "~/.icode/settings.yaml": stringify({ tools }) });
const agent = { tools: { builtins: ["web_search", "web_fetch", "filesystem.read", "shell"] } };
const html = { "content-type": "text/html; charset=iso-8859-1", "set-cookie": "a=b" };

test("tells public addresses from all others", () => {
  const others = `0.0.0.0 10.1.2.3 100.100.100.200 127.0.0.2 168.63.129.16 169.254.169.254 172.31.0.1 192.0.0.192 192.168.1.1 198.18.0.1
    224.0.0.1 255.255.255.255 :: ::1 ::7f00:1 ::ffff:10.0.0.1 64:ff9b::a00:1 2001::1 2002:a00:1:: fd00:ec2::254 fe80::1 fec0::1 ff02::1`;
  expect(others.split(/\s+/).filter(isPublic)).toEqual([]);
  expect(["1.2.3.4", "172.32.0.1", "2606:4700::1"].every(isPublic)).toBe(true);
});

test("contacts nothing that is private, plain, denied or not yet approved", async () => {
  const { port, connections } = await site({});
  const [listed, denied] = [`http://docs.test:${port}`, `http://denied.test:${port}`];
  await using shop = await workshop({
    agent,
    files: settings({
      web_fetch: { private_origins: [listed, denied], denied_origins: [denied.replace(".test", ".test.")] },
    }),
  });
  const refusals = [
    ...["other.test", "127.0.0.1", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]", "docs.test"].map((host) => [
      `https://${host}:${port}`,
      "not a public address",
    ]),
    [`http://docs.test.evil.test:${port}`, "plain HTTP"],
    [`http://DENIED.test.:${port}/`, "has denied"],
    [`http://me:pw@docs.test:${port}`, "user name"],
    ["file:///etc/hostname", "Only https"],
    ["docs.test/page", "not a URL"],
  ];
  for (const [url, why] of refusals) expect((await shop.call("web_fetch", { url })).text, url).toContain(why);
  lookup.mockClear();
  const { need } = await shop.call("web_fetch", { url: listed }, { approve: decline });
  expect(need.subject).toEqual({ kind: "web", action: "fetch", target: `${listed}/`, origin: listed });
  expect([connections(), lookup.mock.calls]).toEqual([0, []]);

  await using strict = await workshop({
    agent,
    files: settings({ web_fetch: { private_origins: [listed], allowed_origins: [denied] } }),
  });
  expect((await strict.call("web_fetch", { url: listed })).text).toContain("allows only");

  const path = "~/.icode/settings.yaml";
  for (const files of [
    settings({ web_fetch: { private_origins: [listed], allowed_origins: ["docs.test"] } }),
    settings({ web_fetch: { private_origins: [listed], denied_origins: [`http://*.test:${port}`] } }),
    { [path]: `tools.web_fetch.denied_origins: [${listed}` },
  ]) {
    await using mistyped = await workshop({ agent, files });
    expect((await mistyped.call("web_fetch", { url: listed })).text).toContain("Nothing is fetched until");
  }
});

test("fetches from the address that it checked, as Markdown, within its limits", async () => {
  const page = `<!doctype html><html><head><title>Caf\xe9</title><script>secret()</script></head><body><nav>Menu</nav>
    <p>See <a href="b?x=1">this</a> &amp; <code>a_b</code> \x8010<sup>6</sup><pre><code class="language-js">if (a &lt; b)\n  go();</code></pre>
    <table><tr><th>K<th>V<tr><td><td>2</table>`;
  const routes = {
    "/wide": [200, { "content-type": "text/plain" }, Buffer.from("\ufeffwide", "utf16le")],
    "/rare": [200, { "content-type": "text/plain; charset=iso-2022-kr" }, "rare"],
    "/old": [301, { location: "/docs/a", "content-encoding": "gzip", "set-cookie": "a=b" }],
    "/docs/a": [200, html, Buffer.from(page, "latin1")],
    "/loop": [302, { location: "/loop" }],
    "/bomb": [200, { "content-type": "text/plain", "content-encoding": "gzip" }, gzipSync("line\n".repeat(2e6))],
    "/file": [200, { "content-type": "application/pdf" }, "%PDF-"],
    "/gone": [404, { "content-type": "application/json" }, '{"error":"no such page"}'],
  };
  const { port, seen } = await site(routes);
  const origin = `http://docs.test:${port}`;
  routes["/away"] = [302, { location: `http://127.0.0.1:${port}/docs/a` }];
  routes["/sideways"] = [302, { location: `http://www.docs.test:${port}/docs/a` }];
  await using shop = await workshop({ agent, files: settings({ web_fetch: { private_origins: [origin] } }) });
  const fetch = async (path: string) => (await shop.call("web_fetch", { url: origin + path })).text;

  const [heading, content] = (await fetch("/old")).split(/\n\[Untrusted.*\n\n/);
  expect(heading).toBe(`${origin}/docs/a`);
  expect(content).toBe(
    `# Café\n\nSee [this](${origin}/docs/b?x=1) & \`a_b\` €10^6\n\n\`\`\`js\nif (a < b)\n  go();\n\`\`\`\n\n| K | V |\n| --- | --- |\n|  | 2 |`,
  );
  expect(seen.map(({ headers }) => [headers.host, headers.cookie])).toEqual(
    Array(2).fill([`docs.test:${port}`, undefined]),
  );
  expect(await fetch("/away")).toContain("It was not followed");
  expect(await fetch("/sideways")).toContain("plain HTTP");
  expect(seen).toHaveLength(4);
  expect(await fetch("/loop")).toContain("more than 10 times");
  expect(await fetch("/bomb")).toMatch(/only its first 2 MiB.*Too long to show: 419431 lines/s);
  expect(await fetch("/wide")).toMatch(/\nwide$/);
  expect(await fetch("/rare")).toMatch(/\nrare$/);
  expect(await fetch("/file")).toContain("convert_document");
  expect(await fetch("/gone")).toMatch(/answered 404 Not Found.*Untrusted.*no such page/s);

  const hasty = { tools: { ...agent.tools, web_fetch: { timeout_seconds: 1 } } };
  await using other = await workshop({ agent: hasty, files: settings({ web_fetch: { private_origins: [origin] } }) });
  expect((await other.call("web_fetch", { url: `${origin}/silent` })).text).toContain("did not answer within 1 s");
});

test("a proxy is given the checked address, and the name goes into the handshake", async () => {
  const { server, port } = await site({});
  const tunnel = once(server, "connect").then(async ([request, socket]) => {
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    const [hello] = await once(socket, "data");
    socket.destroy();
    return [request.url, hello.includes("docs.test")];
  });
  await using shop = await workshop({ agent, env: { HTTPS_PROXY: `http://127.0.0.1:${port}` } });
  addressesOf.mockResolvedValueOnce(["127.0.0.1"]);
  expect((await shop.call("web_fetch", { url: `https://docs.test:${port}/` })).status).toBe("failed");
  expect(await tunnel).toEqual([`127.0.0.1:${port}`, true]);
});

test("speaks to each search provider in its own way, and holds its results to the domains", async () => {
  const key = "search-key-0123456789";
  const hits = (excerpt: string) =>
    ["https://a.docs.test/1", "https://docs.test.evil.test/2", "javascript:x"].map((url) => ({
      title: "One\n",
      url,
      [excerpt]: `About ${key}`,
    }));
  const cases = {
    searxng: [
      "/search",
      { results: hits("content") },
      { url: "/search?q=why+site%3Adocs.test&format=json", headers: { authorization: `Bearer ${key}` } },
    ],
    brave: [
      "/res/v1/web/search",
      { web: { results: hits("description") } },
      { url: expect.stringContaining("?q=why+site%3Adocs.test&count=8"), headers: { "x-subscription-token": key } },
    ],
    tavily: [
      "/search",
      { results: hits("content") },
      {
        body: '{"query":"why","max_results":8,"include_domains":["docs.test"]}',
        headers: { authorization: `Bearer ${key}` },
      },
    ],
    exa: [
      "/search",
      { results: hits("text") },
      {
        body: expect.stringMatching(/"numResults":8.*"includeDomains":\["docs.test"\]/),
        headers: { "x-api-key": key },
      },
    ],
  };
  for (const [type, [path, answer, expected]] of Object.entries(cases)) {
    const routes = { [path]: [200, {}, JSON.stringify(answer)] };
    const { port, seen } = await site(routes);
    const provider = { type, endpoint: `http://127.0.0.1:${port}`, api_key: "{{FINDER}}" };
    await using shop = await workshop({ agent, env: { FINDER: key }, files: settings({ web_search: { provider } }) });
    if (type === "exa") expect((await shop.call("bash", { command: "echo x$FINDER" })).text).toBe("x\n[exit_code: 0]");
    const search = () => shop.call("web_search", { query: "why", allowed_domains: ["https://Docs.test/"] });
    expect((await search()).text).toMatch(/^\[Untrusted.*\]\n\n1\. One\nhttps:\/\/a\.docs\.test\/1\nAbout \[secret\]$/);
    expect(seen).toMatchObject([expected]);
    if (type !== "exa") continue;
    routes[path] = [401, {}, "bad key"];
    const texts = (await Promise.all(Array.from({ length: 21 }, search))).map(({ text }) => text);
    expect([texts[0], texts.at(-1), seen.length]).toEqual([
      expect.stringContaining("answered 401"),
      expect.stringContaining("its 20 searches"),
      20,
    ]);
  }
});

test("with no provider the agent starts without web_search, and with a warning", async () => {
  const { port } = await site({ "/": [200, html, "<h1>Hello</h1>"] });
  const url = `http://127.0.0.1:${port}`;
  await using box = await sandbox({
    files: {
      ...settings({ web_fetch: { private_origins: [url] } }),
      "~/.icode/agents/web.yaml": stringify({ name: "Web", ...agent }),
    },
    model: [calls("web_fetch", { url }), says("Read.")],
  });
  const { stderr } = await box.run(["run", "--quiet", "--agent", "Web", "go"]);
  expect(stderr).toMatch(/^warning: Web starts without web_search\. Set tools\.web_search\.provider\.type[^\n]*\n$/);
  expect(JSON.stringify(box.model.requests[0].body)).not.toContain("web_search");
  expect(box.model.requests[1].toolResults[0]).toMatch(/# Hello$/);
});
