import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { waitAtMost } from "../../base/abort.ts";
import { errorText, IcodeError } from "../../base/problem.ts";
import type { ProblemCode } from "../../base/problem-codes.ts";
import { ProcessGroup } from "../../tools/shell/process-groups.ts";
import { guard } from "../../tools/shell/warden.ts";
import { type External, planLaunch } from "./launch.ts";

const KEPT_CHARS = 1000;
// How long the end of its output and its exit may lie apart.
const DRAIN_MS = 1000;

/** The process of an external agent, with all that it starts. None of it outlives icode. */
export class Program {
  readonly child: ChildProcessWithoutNullStreams;
  readonly cwd: string;
  readonly #external: External;
  readonly #group: ProcessGroup;
  readonly #closed: Promise<unknown>;
  #remarks = "";

  static async start(external: External, signal: AbortSignal): Promise<Program> {
    const { command, args, cwd, env } = await planLaunch(external, signal);
    signal.throwIfAborted();
    try {
      const child = spawn(command, args, { cwd, env, detached: process.platform !== "win32", windowsHide: true });
      if (child.pid === undefined) throw (await once(child, "error"))[0];
      return new Program(external, child, child.pid, cwd);
    } catch (error) {
      const { name, acp, secrets } = external;
      const message = `Could not start ${name}: ${acp.command} did not run. Install it, or correct acp.command.`;
      throw new IcodeError("external_not_started", message, secrets.mask(errorText(error)));
    }
  }

  private constructor(external: External, child: ChildProcessWithoutNullStreams, pid: number, cwd: string) {
    [this.#external, this.child, this.cwd, this.#group] = [external, child, cwd, new ProcessGroup(pid)];
    guard(pid, true);
    void this.#group.emptied.then(() => guard(pid, false));
    this.#closed = new Promise((resolve) => child.on("close", resolve));
    // Its exit says more than the broken pipe does.
    child.stdin.on("error", () => {});
    const masker = external.secrets.maskStream();
    child.stderr.setEncoding("utf8").on("data", (text: string) => this.#keep(masker.push(text)));
    // What it has left running may hold its output open.
    child.on("exit", async () => {
      await this.#group.stop();
      await this.#drained();
      child.stdout.destroy();
    });
  }

  /** Notes a line that may explain a failure. */
  remark(line: string): void {
    this.#keep(`${this.#external.secrets.mask(line).slice(0, KEPT_CHARS / 2)}\n`);
  }

  /** `what` follows its name. The detail is the last that it printed. */
  failure(code: ProblemCode, what: string): IcodeError {
    const { name, secrets } = this.#external;
    return new IcodeError(code, secrets.mask(`${name} ${what}`), this.#remarks.trim().toWellFormed() || undefined);
  }

  /** Why its output has ended. */
  async departure(): Promise<IcodeError> {
    await this.#drained();
    const { exitCode, signalCode } = this.child;
    const how = signalCode ? `was ended by ${signalCode}` : `exited with code ${exitCode}`;
    const what = exitCode === null && !signalCode ? "closed its output" : how;
    return this.failure("external_exited", `${what} before it had finished. Try its command in a shell.`);
  }

  async stop(): Promise<void> {
    await this.#group.stop();
    for (const stream of this.child.stdio) stream?.destroy();
  }

  #keep(text: string): void {
    this.#remarks = (this.#remarks + text).slice(-KEPT_CHARS);
  }

  #drained(): Promise<unknown> {
    return waitAtMost(DRAIN_MS, this.#closed);
  }
}
