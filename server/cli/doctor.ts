import { execFile } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { engines } from "../../package.json";
import { noModel } from "../agent/refusals.ts";
import { type Config, loadConfig } from "../agent/setup/config.ts";
import { writeAtomically } from "../base/files.ts";
import { configHome } from "../base/home.ts";
import { printable } from "../base/printable.ts";
import { attempt, errorText, fileError, IcodeError, toProblem } from "../base/problem.ts";
import { Secrets } from "../base/secrets.ts";
import { resolveWorkdir } from "../base/workdir.ts";
import { findMainAgent } from "../config/agents.ts";
import { pickModel } from "../config/model-profiles.ts";
import { checkServeToken } from "../config/serve-token.ts";
import { readHooksFile } from "../extensions/hooks/file.ts";
import { lintHooks } from "../extensions/hooks/lint.ts";
import { hookSources } from "../extensions/hooks/sources.ts";
import { greet } from "../models/greeting.ts";
import { findRipgrep } from "../tools/search/scope.ts";
import { readThemes } from "../tui/themes/files.ts";

/** Resolves with what it found, or throws the fault and its cure. */
type Check = () => string | Promise<string>;

const unwell = (message: string, cause?: unknown): IcodeError =>
  new IcodeError("unwell", message, cause ? errorText(cause) : undefined);

function node(): string {
  const least = engines.node.replace(">=", "");
  if (process.versions.node.localeCompare(least, "en", { numeric: true }) >= 0) return process.version;
  throw unwell(`This is ${process.version}. Install Node ${least} or later.`);
}

async function pty(): Promise<string> {
  try {
    const child = (await import("node-pty")).spawn(process.execPath, ["--version"], {});
    const exitCode = await new Promise((resolve) => child.onExit((exit) => resolve(exit.exitCode)));
    if (exitCode !== 0) throw new Error(`A program in it ended with code ${exitCode}.`);
    return "works";
  } catch (error) {
    throw unwell(
      "None can be opened, so `icode serve` cannot run. Install icode again on this machine, and check that /dev/pts is mounted.",
      error,
    );
  }
}

async function versionOf(program: string, cure: string): Promise<string> {
  try {
    const { stdout } = await promisify(execFile)(program, ["--version"], { timeout: 10_000 });
    return /\d+(\.\d+)+/.exec(stdout)?.[0] ?? "works";
  } catch (error) {
    throw unwell(cure, error);
  }
}

function folder(): string {
  const home = configHome(process.env);
  const probe = join(home, `.doctor-${process.pid}`);
  try {
    writeAtomically(probe, "A test that this folder can be written to.", { mode: 0o600 });
    rmSync(probe);
    return home;
  } catch (error) {
    throw fileError(`write in ${home} (ICODE_HOME chooses another folder)`, error);
  }
}

function files({ warnings, agents, settings, project }: Config): string {
  const { env } = process;
  const names = agents.agents.map(({ name }) => name);
  const hookFaults = hookSources(env, project).flatMap((source) =>
    lintHooks(readHooksFile(source), env, names)
      .filter(({ severity }) => severity === "error")
      .map(({ line, message }) => `${source.path}, line ${line}: ${message}`),
  );
  const themes = attempt(() => readThemes(join(configHome(env), "themes"), []));
  const faults = [...warnings.map(({ message }) => message), ...hookFaults, ...(themes?.warnings ?? [])];
  if (faults.length) throw unwell(faults.join("\n"));
  checkServeToken(env);
  findMainAgent(agents, settings["agent.default_profile"]);
  return project && !project.trusted ? "sound; this project's own are off until you run `icode trust`" : "sound";
}

async function model({ models, settings }: Config, secrets: Secrets, wanted: string | undefined): Promise<string> {
  const profile = pickModel(models.profiles, wanted ?? settings["model.profile.active"], models.skipped);
  if (!profile) throw noModel();
  await greet(profile, { env: process.env, secrets, settings });
  return `${profile.name} answers`;
}

/** `icode doctor`. Every check runs, whatever the others find. Resolves with the exit code. */
export async function doctor(options: { model?: string }): Promise<number> {
  const secrets = new Secrets();
  let loading: Promise<Config> | undefined;
  const config = (): Promise<Config> => (loading ??= loadConfig({ env: process.env, secrets }, resolveWorkdir()));
  const checks: Record<string, Check> = {
    Node: node,
    Pty: pty,
    Git: () => versionOf("git", "It does not run, so what commands change cannot be undone. Install git."),
    Search: async () =>
      `ripgrep ${await versionOf(await findRipgrep(), "ripgrep does not run. Install icode again on this machine.")}`,
    Folder: folder,
    Settings: async () => files(await config()),
    Model: async () => model(await config(), secrets, options.model),
  };
  let exitCode = 0;
  const say = (mark: string, name: string, text: string): void =>
    void process.stdout.write(
      `${mark} ${name.padEnd(9)} ${printable(secrets.mask(text))
        .trim()
        .replaceAll("\n", `\n${" ".repeat(12)}`)}\n`,
    );
  for (const [name, check] of Object.entries(checks)) {
    try {
      say("✓", name, await check());
    } catch (error) {
      const { message, detail = "" } = toProblem(error);
      say("✗", name, `${message}\n${detail}`);
      exitCode = 1;
    }
  }
  return exitCode;
}
