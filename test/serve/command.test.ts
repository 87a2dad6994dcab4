import { chmodSync, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { loadServeToken, readStoredToken } from "../../server/config/serve-token.ts";
import { icode, sandbox } from "../support/sandbox.ts";
import { Server, startServer } from "../support/server.ts";

const TOKEN_FILE = "~/.icode/serve-token.json";
const chosen = "a-token-of-my-own-choosing";

describe("icode serve", () => {
  test("prints a link whose token is private, and the same after a restart", async () => {
    await using server = await startServer();
    const { link, token, box } = server;
    expect(link).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/#token=[\w-]{43}$/);
    expect(server.process.output.stdout).toContain(`icode is serving ${box.project}`);
    expect(JSON.parse(await box.readFile(TOKEN_FILE))).toEqual({ version: 1, token });
    expect(statSync(box.path(TOKEN_FILE)).mode & 0o777).toBe(0o600);
    await server.restart();
    expect(server.link).toBe(link);
    expect((await server.attach()).all("screen")).toHaveLength(1);
  });

  test("takes ICODE_SERVE_TOKEN, keeps it from the TUI's environment and stores nothing", async () => {
    // Loaded by every Node process, this records what the TUI was started with.
    const files = {
      "sub dir/.keep": "",
      "~/spy.cjs": `if (process.argv.length === 2) require("fs").writeFileSync("seen.json", JSON.stringify(process.env));`,
    };
    await using box = await sandbox({ files, env: { ICODE_SERVE_TOKEN: ` ${chosen}\n`, ICODE_HOME: "config" } });
    const server = new Server(box, { args: ["-C", "sub dir"] });
    await server.start({ NODE_OPTIONS: `--require ${box.path("~/spy.cjs")}` });
    expect(server.token).toBe(chosen);
    await expect.poll(() => box.readFile("sub dir/seen.json")).toContain(box.path("config"));
    expect(await box.readFile("sub dir/seen.json")).not.toContain(chosen);
    expect(existsSync(box.path("config/serve-token.json"))).toBe(false);
  });

  test.each(["SIGINT", "SIGTERM"] as const)("%s tells the viewers and leaves no process or file", async (signal) => {
    const spy = `if (process.argv.length === 2) require("fs").writeFileSync("pid", String(process.pid));`;
    await using box = await sandbox({ files: { "~/spy.cjs": spy, "~/tmp/.keep": "" } });
    const server = new Server(box);
    await server.start({ NODE_OPTIONS: `--require ${box.path("~/spy.cjs")}`, TMPDIR: box.path("~/tmp") });
    const viewer = await server.attach();
    await expect.poll(() => box.readFile("pid")).toMatch(/\d/);
    const pid = Number(await box.readFile("pid"));

    expect(await server.stop(signal)).toMatchObject({ code: 0, stderr: "" });
    await viewer.closed;
    expect(viewer.all("refused")).toMatchObject([{ reason: "stopping", retry: true }]);
    // It has ended, but the system may not have collected it yet.
    await vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow("ESRCH"), 30_000);
    expect(readdirSync(box.path("~/tmp")).filter((name) => !name.startsWith("icode-code-"))).toEqual([".keep"]);
  });

  test("outlives a hang-up when its output is not a terminal, as under nohup", async () => {
    await using server = await startServer();
    server.process.child.kill("SIGHUP");
    await (await server.attach()).sync();
    expect((await fetch(`${server.url}healthz`)).status).toBe(200);
  });

  test("opens the browser through a private page, with the token in no command line", async () => {
    const opener = '#!/bin/sh\necho "$@" > "$HOME/opened"\n';
    await using box = await sandbox({ files: { "~/bin/xdg-open": opener, "~/bin/open": opener } });
    for (const name of ["xdg-open", "open"]) chmodSync(box.path(`~/bin/${name}`), 0o755);
    const env = { DISPLAY: ":99", PATH: box.path("~/bin"), ICODE_SERVE_TOKEN: chosen };
    const running = box.spawn(["serve", "--port", "0"], { env });
    await expect.poll(() => box.readFile("~/opened")).toMatch(/\.html\n$/);
    const page = (await box.readFile("~/opened")).trim();
    expect(page).not.toContain(chosen);
    expect(statSync(page).mode & 0o777).toBe(0o600);
    expect(await running.waitFor("#token=")).toContain(/url=([^"]+)/.exec(readFileSync(page, "utf8"))?.[1]);
    running.child.kill();
    await running.exited;
    expect(existsSync(page)).toBe(false);
  });

  test("a port in use is explained, and the server that has it is not disturbed", async () => {
    await using server = await startServer();
    const viewer = await server.attach();
    const env = { ICODE_HOME: "other" };
    const second = await server.box.run(["serve", "--no-open", "--port", String(server.port)], { env });
    expect(second).toMatchObject({ code: 1, stdout: "", stderr: expect.stringMatching(/already in use.*--port/) });
    await viewer.sync();
  });

  test("a terminal that cannot start is explained", async () => {
    await using server = await startServer({ env: { TMPDIR: join(icode[1], "x") } });
    await server.process.waitFor(/warning: .*temporary folder.*TMPDIR/);
  });

  test.each([
    ["a host that is a URL", { args: ["--host", "http://localhost:80"] }, /Could not listen on http.*--host/],
    [
      "plain HTTP beyond this machine",
      { args: ["--host", "0.0.0.0", "--public-url", "http://box.test"] },
      /Plain HTTP.*ssh -L.*--tls-cert.*--public-url https.*--allow-insecure/s,
    ],
    ["links from a newer icode", { files: { "~/.icode/serve/shares.json": '{"version":2}' } }, /newer icode. Upgrade/],
    [
      "a failure in the background",
      { args: ["--detach"], env: { ICODE_SERVE_TOKEN: "hunter2" } },
      /^error: ICODE_SERVE/,
    ],
    ["a missing workdir", { args: ["-C", "missing"] }, /missing: it does not exist\. Check the path/],
    ["a weak token", { env: { ICODE_SERVE_TOKEN: "hunter2" } }, /too easy to guess.*openssl rand/],
    ["a damaged token file", { files: { [TOKEN_FILE]: '{"version":1,"tok' } }, /serve-token\.json is damaged\. Delete/],
    [
      "an unusable config folder",
      { files: { a: "" }, env: { ICODE_HOME: "a/b" } },
      /keep the server's files.*ICODE_HOME/,
    ],
  ])("%s gets the cause and the next step", async (_, { args = [], ...options }: { args?: string[] }, message) => {
    await using box = await sandbox(options);
    const { code, stdout, stderr } = await box.run(["serve", "--no-open", "--port", "0", ...args]);
    expect({ code, stdout }).toEqual({ code: 1, stdout: "" });
    expect(stderr).toMatch(message);
    expect(stderr).not.toMatch(/\n\s+at |hunter2/);
  });

  test.each([
    ["--tls-cert a.pem", "--tls-cert and --tls-key together"],
    ["--public-url box.test", "such as https://"],
    ["--base-path /a/../b", "such as /icode"],
    ["--port 1 status", "comes before 'status'"],
    ["stauts", "'stauts' is not a command"],
    ["share --expires 10", "such as 30s"],
    ["share --role owner", "view, suggest, drive"],
  ])("%s is a usage error", async (args, message) => {
    await using box = await sandbox();
    const { code, stderr } = await box.run(["serve", ...args.split(" ")]);
    expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
  });
});

describe("the token", () => {
  test.each(["short", "a".repeat(40), "has a space in the middle of it", "漢字".repeat(20), `${chosen}&more`])(
    "%s is refused",
    (token) => expect(() => loadServeToken({ ICODE_SERVE_TOKEN: token })).toThrow(/^ICODE_SERVE_TOKEN .* unset it/),
  );

  test("a file saved by an editor is read, and made private again", async () => {
    await using box = await sandbox({ files: { [TOKEN_FILE]: `\ufeff{"version": 1,\r\n"token": "${chosen}"}\r\n` } });
    chmodSync(box.path(TOKEN_FILE), 0o644);
    expect([readStoredToken(box.env), loadServeToken(box.env)]).toEqual([chosen, chosen]);
    expect(statSync(box.path(TOKEN_FILE)).mode & 0o777).toBe(0o600);
  });

  test.each([
    ["", "is damaged"],
    ["null", "is damaged"],
    ['{"version":1,"token":""}', "is damaged"],
    [`{"version":2,"token":"${chosen}"}`, "newer icode"],
  ])("a file holding %j is refused and left alone", async (content, message) => {
    await using box = await sandbox({ files: { [TOKEN_FILE]: content } });
    expect(() => loadServeToken(box.env)).toThrow(message);
    expect(readStoredToken(box.env)).toBeUndefined();
    expect(await box.readFile(TOKEN_FILE)).toBe(content);
  });
});
