import { type ChildProcessWithoutNullStreams, execFileSync, spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from "node:fs";
import { readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { stringify } from "yaml";
import { type Api, type Script, type ScriptedModel, startModel } from "../model/index.ts";
import { matches, stopProcess, waitUntil } from "./waiting.ts";

export const repository = fileURLToPath(new URL("../..", import.meta.url));
/** The command that starts the built program. */
export const icode = [process.env.ICODE_TEST_NODE || process.execPath, join(repository, "dist/icode.cjs")] as const;
export const apiKey = "sk-scripted-0123456789abcdef";

export type Files = Record<string, string | Uint8Array>;
/** `undefined` removes a variable. */
export type Env = Record<string, string | undefined>;

export interface SandboxOptions {
  /** By path in the project. A path that starts with `~/` is in HOME. */
  files?: Files;
  /** `false`: no profile is written, though `box.model` still listens. */
  model?: Script | false;
  api?: Api;
  /** Added to the profile, as in `{ stream: false }`. */
  profile?: Record<string, unknown>;
  /** Makes the project a repository, with the files committed. */
  git?: boolean;
  env?: Env;
}

export interface RunOptions {
  /** `run` closes stdin after it. `spawn` leaves stdin open unless this is given. */
  stdin?: string | Uint8Array;
  env?: Env;
  /** Relative to the project. */
  cwd?: string;
  /** What to run in place of the built program. */
  command?: readonly [string, ...string[]];
}

export interface Outcome {
  code: number | null;
  signal: NodeJS.Signals | null;
  stdout: string;
  stderr: string;
}

export interface Running {
  child: ChildProcessWithoutNullStreams;
  /** So far. */
  output: { stdout: string; stderr: string };
  exited: Promise<Outcome>;
  /** Waits for text on stdout or stderr, and resolves with all of that stream so far. */
  waitFor(expected: string | RegExp, timeoutMs?: number): Promise<string>;
}

/** A throw-away HOME and project, with a scripted model. Disposing of it ends all that was started in it. */
export class Sandbox implements AsyncDisposable {
  readonly root = realpathSync(mkdtempSync(join(tmpdir(), "icode-")));
  readonly home = join(this.root, "home");
  readonly icodeHome = join(this.home, ".icode");
  readonly project = join(this.root, "project");
  readonly model: ScriptedModel;
  readonly env: Env;
  readonly #cleanups: (() => unknown)[] = [];

  constructor(model: ScriptedModel, env: Env = {}) {
    this.model = model;
    this.env = {
      PATH: [dirname(icode[0]), process.env.PATH].join(delimiter),
      HOME: this.home,
      SHELL: "/bin/bash",
      LANG: "C.UTF-8",
      GIT_CONFIG_NOSYSTEM: "1",
      // The extra request would take a step of the script.
      ICODE_SESSION_TITLE_AUTO: "0",
      // Tests wait for what a fold would hide.
      ICODE_TOOL_GROUPS_EXPANDED: "1",
      ICODE_FOLD_FINISHED_TURNS: "0",
      ...env,
    };
    mkdirSync(this.home);
    mkdirSync(this.project);
  }

  /** Absolute, from a path in the project or one that starts with `~/`. */
  path(path: string): string {
    return path.startsWith("~/") ? join(this.home, path.slice(2)) : resolve(this.project, path);
  }

  readFile(path: string): Promise<string> {
    return readFile(this.path(path), "utf8");
  }

  writeFiles(files: Files): void {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(path)), { recursive: true });
      writeFileSync(this.path(path), content);
    }
  }

  git(...args: string[]): string {
    const identity = ["-c", "user.name=icode", "-c", "user.email=icode@example.invalid"];
    return execFileSync("git", [...identity, ...args], { cwd: this.project, env: this.env, encoding: "utf8" });
  }

  /** Makes the project a repository, if it is not one yet, and commits everything in it. */
  commitAll(): void {
    this.git("init", "--quiet", "--initial-branch=main");
    this.git("add", "--all");
    this.git("commit", "--quiet", "--allow-empty", "--message=Start");
  }

  run(args: string[], options: RunOptions = {}): Promise<Outcome> {
    return this.spawn(args, { stdin: "", ...options }).exited;
  }

  spawn(args: string[], { stdin, env, cwd = ".", command = icode }: RunOptions = {}): Running {
    const [program, ...first] = command;
    const child = spawn(program, [...first, ...args], { cwd: this.path(cwd), env: { ...this.env, ...env } });
    const output = { stdout: "", stderr: "" };
    const changes = new EventEmitter();
    for (const name of ["stdout", "stderr"] as const) {
      child[name].setEncoding("utf8").on("data", (text: string) => {
        output[name] += text;
        changes.emit("change");
      });
    }
    // The program may rightly exit without reading all of its input.
    child.stdin.on("error", () => {});
    if (stdin !== undefined) child.stdin.end(stdin);
    const exited = once(child, "close").then(([code, signal]): Outcome => ({ code, signal, ...output }));
    const gone = once(child, "exit");
    this.defer(() => stopProcess((signal) => child.kill(signal), gone));
    const waitFor = (expected: string | RegExp, timeoutMs?: number): Promise<string> =>
      waitUntil(() => Object.values(output).find((text) => matches(text, expected)), {
        what: String(expected),
        changes,
        exited,
        timeoutMs,
        show: () => `stdout:\n${output.stdout}\nstderr:\n${output.stderr}`,
      });
    return { child, output, exited, waitFor };
  }

  /** Runs at disposal, last first, before the folders go. */
  defer(cleanup: () => unknown): void {
    this.#cleanups.unshift(cleanup);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    for (const cleanup of this.#cleanups.splice(0)) await cleanup();
    await this.model.close();
    await rm(this.root, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** The YAML of a model profile that points at the scripted model. */
export function profileFor(url: string, api: Api = "chat_completions", more: Record<string, unknown> = {}): string {
  const service =
    api === "anthropic"
      ? { provider: api, base_url: url }
      : { provider: "openai", api_style: api, base_url: `${url}/v1` };
  return stringify({ name: "Scripted", model_id: "scripted-model", ...service, api_key: apiKey, ...more });
}

export async function sandbox({ files = {}, model, api, profile, git, env }: SandboxOptions = {}): Promise<Sandbox> {
  const box = new Sandbox(await startModel(model || []), env);
  if (model !== false) box.writeFiles({ "~/.icode/models/scripted.yaml": profileFor(box.model.url, api, profile) });
  box.writeFiles(files);
  if (git) box.commitAll();
  return box;
}
