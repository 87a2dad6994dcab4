import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { setPriority } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import { MiB } from "../../../../shared/limits.ts";
import type { Env } from "../../../base/home.ts";
import { attempt, errorCode } from "../../../base/problem.ts";
import { SnapshotError } from "../phrases.ts";

const CONFIG = `[core]
repositoryformatversion = 0
compression = 1
fsync = none
protectNTFS = false
[index]
version = 4
skipHash = true
`;
// This file outranks every .gitattributes, so contents go in exactly as they are.
const ATTRIBUTES = "* -text -filter -ident !eol !working-tree-encoding\n";
// A listing that takes longer or is larger would make each command wait too long.
const MAX_LISTING_MS = 60_000;
const MAX_OUTPUT_BYTES = 64 * MiB;

export function tooManyFiles(): SnapshotError {
  return new SnapshotError(
    "too_many_files",
    "this directory holds too many files. Work in a smaller one, or ignore some",
  );
}

interface RunOptions {
  /** Sent with a NUL after each. */
  input?: string[];
  workTree?: string;
  /** Another repository's, to list. */
  index?: string;
  /** It gives way to other work. */
  gently?: boolean;
}

/** Runs git on a directory of our own. It reads no configuration of the user's, and so starts no hook or filter. */
export class Git {
  readonly #folder: string;
  readonly #workTree: string;
  readonly #signal: AbortSignal;
  readonly #env: Env;

  constructor(folder: string, workTree: string, env: Env, signal: AbortSignal) {
    [this.#folder, this.#workTree, this.#signal] = [folder, workTree, signal];
    this.#env = {
      // A relative entry would find a program of the project's.
      PATH: (env.PATH ?? "").split(delimiter).filter(isAbsolute).join(delimiter) || "/usr/bin",
      HOME: folder,
      GIT_DIR: folder,
      GIT_CONFIG_NOSYSTEM: "1",
      GIT_ATTR_NOSYSTEM: "1",
      LC_ALL: "C",
      // Git sets zlib up anew for each file. glibc would hand that memory back each time, which triples the work.
      MALLOC_TOP_PAD_: String(16 * MiB),
    };
  }

  /** Makes the directory, or mends it. */
  init(): void {
    for (const name of ["objects", "refs", "info"])
      mkdirSync(join(this.#folder, name), { recursive: true, mode: 0o700 });
    const files = { HEAD: "ref: refs/heads/none\n", config: CONFIG, "info/attributes": ATTRIBUTES };
    for (const [name, text] of Object.entries(files)) writeFileSync(join(this.#folder, name), text);
  }

  /** Resolves with the fields of the output, which NULs end. */
  async run(args: string[], { input = [], gently, ...place }: RunOptions = {}): Promise<string[]> {
    const chunks: Buffer[] = [];
    let bytes = 0;
    const { child, ended } = this.#start(args, input.map((field) => `${field}\0`).join(""), place);
    if (gently) attempt(() => child.pid && setPriority(child.pid, 10));
    const timer = input.length ? undefined : setTimeout(() => child.kill(), MAX_LISTING_MS);
    child.stdout.on("data", (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes > MAX_OUTPUT_BYTES) child.kill();
      else chunks.push(chunk);
    });
    await ended.finally(() => clearTimeout(timer));
    return Buffer.concat(chunks).toString().split("\0").filter(Boolean);
  }

  /** Hands over each object that is there, holding one at a time. */
  async readObjects(hashes: string[], take: (hash: string, bytes: Buffer) => void): Promise<void> {
    const { child, ended } = this.#start(["cat-file", "--batch"], hashes.map((hash) => `${hash}\n`).join(""));
    let held: Buffer[] = [];
    let [size, needed] = [0, 0];
    const read = async (): Promise<void> => {
      for await (const chunk of child.stdout as AsyncIterable<Buffer>) {
        held.push(chunk);
        size += chunk.length;
        if (size < needed) continue;
        let rest = Buffer.concat(held);
        for (needed = 0; rest.includes(0x0a); ) {
          const start = rest.indexOf(0x0a) + 1;
          const [hash = "", , length] = rest.toString("latin1", 0, start).split(" ");
          const end = length ? start + Number(length) + 1 : start;
          if (end > rest.length) {
            needed = end;
            break;
          }
          if (length) take(hash, rest.subarray(start, end - 1));
          rest = rest.subarray(end);
        }
        [held, size] = [[rest], rest.length];
      }
    };
    await Promise.all([read(), ended]);
  }

  #start(
    args: string[],
    input: string,
    { workTree = this.#workTree, index }: Pick<RunOptions, "workTree" | "index"> = {},
  ): { child: ChildProcessWithoutNullStreams; ended: Promise<void> } {
    this.#signal.throwIfAborted();
    const env = { ...this.#env, GIT_WORK_TREE: workTree, GIT_INDEX_FILE: index };
    // In a group of its own, so that Ctrl+C stops the command and not the snapshot after it.
    const child = spawn("git", args, { cwd: workTree, env, detached: true, windowsHide: true });
    const stop = (): void => void child.kill();
    this.#signal.addEventListener("abort", stop);
    let complaint = "";
    child.stderr.on("data", (chunk) => {
      complaint = (complaint + chunk).slice(-1000);
    });
    // Git may fail before it has read everything, and its exit code says so.
    child.stdin.on("error", () => {}).end(input);
    const ended = new Promise<void>((resolve, reject) => {
      child.on("error", (error) =>
        reject(errorCode(error) === "ENOENT" ? new SnapshotError("no_git", "git is not installed. Install it") : error),
      );
      child.on("close", (code) => {
        this.#signal.removeEventListener("abort", stop);
        // 1 is how check-ignore says no.
        if (code === 0 || (code === 1 && args.includes("check-ignore"))) resolve();
        else if (this.#signal.aborted) reject(this.#signal.reason);
        else if (child.killed) reject(tooManyFiles());
        else
          reject(new SnapshotError("snapshot_failed", `git failed (${complaint.trim().split("\n").at(-1) || code})`));
      });
    });
    return { child, ended };
  }
}
