import { once } from "node:events";
import { statSync } from "node:fs";
import { createServer } from "node:net";
import { expect, test } from "vitest";
import { calls } from "../model/index.ts";
import { icode, type RunOptions, type Sandbox, sandbox } from "../support/sandbox.ts";
import { linkIn, Server, startServer } from "../support/server.ts";
import { launch } from "../support/terminal.ts";
import { attach } from "../support/viewer.ts";

const commands = (box: Sandbox) => (line: string, options?: RunOptions) =>
  box.run(["serve", ...line.split(" ").filter(Boolean)], options);

test("a second icode serve adds a terminal with its own environment, and stop asks about it", async () => {
  const files = { "other/deep/.keep": "" };
  const model = [calls("bash", { command: "rm -r deep" })];
  await using server = await startServer({ files, model, profile: { api_key: "{{WORK_KEY}}" } });
  const serve = commands(server.box);

  const added = await serve("", { cwd: "other", env: { WORK_KEY: "the-callers-key" } });
  const link = linkIn(added.stdout);
  expect(added).toMatchObject({ code: 0, stdout: expect.stringContaining("new terminal") });
  expect(link).toMatch(new RegExp(`^${server.url}\\?t=\\w+#token=${server.token}$`));
  expect(linkIn((await serve("-C other --port 0")).stdout)).toBe(link);
  expect((await serve("url", { cwd: "other/deep" })).stdout).toBe(`${link}\n`);
  expect((await serve("url")).stdout).toBe(`${server.link}\n`);

  const differing = await serve("--port 1 --base-path /x", { cwd: "other/deep" });
  expect(differing).toMatchObject({ code: 1, stdout: "" });
  expect(differing.stderr).toMatch(
    new RegExp(`--port ${server.port}, not --port 1; .*not --base-path /x.*--restart`, "s"),
  );
  const unsure = await serve("share", { cwd: "~/" });
  expect([unsure.code, unsure.stderr]).toEqual([1, expect.stringMatching(/--terminal.*project\).*other\)/s)]);

  const viewer = await attach(link);
  await viewer.screen.waitFor(/\S/);
  viewer.type("tidy\r");
  const state = async () => (await server.api("GET api/status")).body.terminals.map(({ state }) => state);
  await expect.poll(state).toEqual(["idle", "needs_you"]);
  expect(server.box.model.requests[0]?.headers.authorization).toBe("Bearer the-callers-key");
  const status = await serve("status");
  expect(status.stdout).toMatch(/is running at http.*agent +needs you +1 +\S+other/s);
  expect(status.stdout + (await serve("status --json")).stdout).not.toContain(server.token);

  expect(await serve("stop")).toMatchObject({ code: 1, stderr: expect.stringMatching(/other\) is waiting.*--yes/s) });
  const asked = await launch({ box: server.box, args: ["serve", "stop"] });
  await asked.screen.waitFor("anyway? [y/N]");
  asked.type("y\r");
  expect(await asked.exited).toMatchObject({ code: 0 });
  expect(await server.process.exited).toMatchObject({ code: 0, stderr: "" });
});

test("of several that start at once one wins; it can be replaced, and its log holds no token", async () => {
  // Too long a path for a socket.
  const home = `~/${"long-".repeat(20)}`;
  await using box = await sandbox({ files: { "a/.keep": "" } });
  box.env.ICODE_HOME = box.path(home);
  const serve = commands(box);
  box.defer(() => serve("stop --yes"));
  const facts = async () => JSON.parse((await serve("status --json")).stdout);

  const started = await Promise.all([".", "a", "a"].map((cwd) => serve("--detach --port 0", { cwd })));
  expect(started).toMatchObject(Array(3).fill({ code: 0, stderr: "" }));
  const links = started.map(({ stdout }) => new URL(linkIn(stdout)));
  expect(new Set(links.map(({ port }) => port)).size).toBe(1);
  const before = await facts();
  expect(before.terminals).toHaveLength(2);

  expect(await serve("--restart --detach --host 0.0.0.0")).toMatchObject({ code: 1 });
  expect((await facts()).pid).toBe(before.pid);
  const replaced = await serve("--restart --detach --no-link --port 0 --base-path x");
  expect(replaced.stdout).toMatch(/:\d+\/x\/(\?t=\w+)?\n.*icode serve url.*background/s);
  const after = await facts();
  expect(after.pid).not.toBe(before.pid);
  expect(after.terminals.map(({ id }) => id)).toEqual(before.terminals.map(({ id }) => id));

  expect(await serve("--restart --detach")).toMatchObject({ code: 0 });
  const again = await facts();
  expect([again.page, again.pid === after.pid]).toEqual([after.page, false]);

  expect(await serve("stop")).toMatchObject({ code: 0 });
  await expect(fetch(after.page)).rejects.toThrow();
  const log = await box.readFile(`${home}/serve/server.log`);
  expect(log).toContain("is serving");
  expect(log).not.toContain(links[0]?.hash.slice("#token=".length));
  expect(statSync(box.path(`${home}/serve`)).mode & 0o777).toBe(0o700);
});

test("the server can be replaced from one of its own shells, as Share advises", async () => {
  await using server = await startServer();
  server.box.defer(() => commands(server.box)("stop --yes"));
  const { id } = (await server.api("POST api/terminals", { kind: "shell" })).body;
  const shell = await server.attach({ terminal: id });
  shell.type(`'${icode.join("' '")}' serve --restart --detach --port ${server.port} --public-url https://box.test\r`);
  await shell.closed;
  const reach = async () => (await server.api("GET api/status")).body.reach;
  await expect.poll(reach).toEqual({ url: "https://box.test/" });
  // Only now will the commands find it.
  await expect.poll(async () => (await commands(server.box)("status")).code).toBe(0);
});

test("after a kill, commands say nothing to whatever has the port, and a new server clears the way", async () => {
  await using box = await sandbox();
  const server = new Server(box);
  await server.start({ ICODE_SERVE_TOKEN: "a-token-of-my-own-choosing" });
  const serve = commands(box);
  expect((await serve("url")).stdout).toBe(`${server.link}\n`);
  expect((await serve("rotate-token")).stderr).toContain("comes from ICODE_SERVE_TOKEN");
  await server.stop("SIGKILL");

  let visits = 0;
  const squatter = createServer((socket) => socket.destroy(void visits++)).listen(server.port, "127.0.0.1");
  await once(squatter, "listening");
  expect(await serve("url")).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining("No server") });
  expect(await serve("stop")).toMatchObject({ code: 0, stderr: "No server is running.\n" });
  await new Promise((resolve) => squatter.close(resolve));
  expect(visits).toBe(0);
  await server.start();
  expect((await serve("status")).code).toBe(0);
});
