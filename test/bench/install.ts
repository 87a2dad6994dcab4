import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { repository } from "../support/sandbox.ts";

/** By the folder that each is installed in, which is also the name of its command. */
const peerPackages = {
  claude: "@anthropic-ai/claude-code@2.1.358",
  codex: "@openai/codex@0.177.4",
  gemini: "@google/gemini-cli@0.72.0",
  opencode: "opencode-ai@1.19.5",
  pi: "@earendil-works/pi-coding-agent@1.11.0",
  wetty: "wetty@3.2.0",
};
const condaPackages = ["nodejs=24", "ttyd=1.7.7"];

/** The peers need a newer Node than icode does. It and ttyd are found here first. */
export function peerPath(peers: string): string {
  return [join(peers, "conda/bin"), process.env.PATH].join(delimiter);
}

export function modulesOf(folder: string, name: string): string {
  return join(folder, name, "node_modules");
}

export function commandOf(folder: string, name: string): string {
  const command = join(modulesOf(folder, name), ".bin", name);
  if (!existsSync(command)) throw new Error(`${name} is not in ${folder}. Add --install-peers, or narrow --with.`);
  return command;
}

function run(program: string, args: string[], PATH = process.env.PATH): string {
  const env = { ...process.env, PATH };
  return execFileSync(program, args, { cwd: repository, env, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
}

function install(prefix: string, spec: string, path?: string): void {
  console.error(`Installing ${spec}`);
  mkdirSync(prefix, { recursive: true });
  run(
    "npm",
    ["install", "--prefix", prefix, "--prefer-offline", "--no-audit", "--no-fund", "--loglevel=error", spec],
    path,
  );
}

/** From a tarball, as a user would get it. */
export function installIcode(folder: string): void {
  const tarball = run("npm", ["pack", "--silent", "--pack-destination", folder]).trim();
  install(join(folder, "icode"), join(folder, tarball));
}

export function installPeers(folder: string): void {
  const conda = join(folder, "conda");
  try {
    if (!existsSync(conda)) run("micromamba", ["create", "-y", "-p", conda, "-c", "conda-forge", ...condaPackages]);
  } catch (error) {
    console.error(`micromamba failed, so Node 22.19 or later and ttyd must be on PATH: ${error}`);
  }
  for (const [name, spec] of Object.entries(peerPackages)) install(join(folder, name), spec, peerPath(folder));
}
