// Gets icode in each way that the README offers, on a PATH with no compiler, and uses it. Git sees only what is committed.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { repository } from "../support/sandbox.ts";
import { attach } from "../support/viewer.ts";
import { smoke } from "./smoke.ts";

const scratch = mkdtempSync(join(tmpdir(), "icode-install-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

const PATH = join(scratch, "bin");
mkdirSync(PATH);
for (const name of [
  "node",
  "npm",
  "git",
  "sh",
  "bash",
  "env",
  "dirname",
  "basename",
  "find",
  "head",
  "sed",
  "uname",
  "grep",
  "cat",
  "tr",
  "rm",
  "cp",
  "mkdir",
  "wc",
]) {
  symlinkSync(execFileSync("sh", ["-c", `command -v ${name}`], { encoding: "utf8" }).trim(), join(PATH, name));
}
// What npm set for the script that started this one would steer the installs.
const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("npm_"));
// The checkout's own install has filled npm's cache.
const thrifty = { npm_config_prefer_offline: "true", npm_config_audit: "false" };
const env = { ...Object.fromEntries(inherited), ...thrifty, PATH, ICODE_HOME: join(scratch, "home") };
const run = (program: string, args: string[], cwd = scratch): string =>
  execFileSync(program, args, { cwd, env, encoding: "utf8", stdio: "pipe" });

async function install(name: string, source: string): Promise<void> {
  const prefix = join(scratch, name);
  run("npm", ["install", "--global", "--prefix", prefix, source]);
  const installed = readdirSync(join(prefix, "lib/node_modules/icode/node_modules"));
  assert.deepEqual(installed.sort(), ["@vscode", "node-addon-api", "node-pty"]);
  await smoke([join(prefix, "bin/icode")], { PATH });
  console.log(`icode works when installed from ${name}`);
}

async function startFreshClone(clone: string): Promise<void> {
  run("git", ["clone", "--quiet", repository, clone]);
  const args = ["start", "--", "--port", "0", "--no-open"];
  const npm = spawn("npm", args, { cwd: clone, env, detached: true, stdio: ["ignore", "pipe", "inherit"] });
  const closed = once(npm, "close");
  try {
    for await (const line of createInterface(npm.stdout)) {
      const link = /http:\S+#token=\S+/.exec(line)?.[0];
      if (!link) continue;
      const viewer = await attach(link);
      await viewer.screen.waitFor("icode");
      await viewer.close();
      return console.log("npm start works on a fresh clone");
    }
    assert.fail("npm start printed no link");
  } finally {
    npm.stdout.resume();
    if (npm.exitCode === null) process.kill(-npm.pid, "SIGINT");
    await closed;
  }
}

const clone = join(scratch, "clone");
await startFreshClone(clone);
await install("a-tarball", join(clone, run("npm", ["pack", "--silent"], clone).trim()));
await install("git", `git+file://${repository}`);
