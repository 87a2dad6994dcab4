import { rmSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "../../base/problem.ts";
import { readStored, saveStored } from "../../base/stored.ts";
import { ProcessGroup } from "./process-groups.ts";
import { environmentOf, membersOf } from "./process-table.ts";
import { guard } from "./warden.ts";

const VERSION = 1;

/** The variable by which a command's processes are told from strangers that have been given the same numbers. */
export const MARK_VARIABLE = "ICODE_COMMAND_ID";

/** The process groups that a session has running, on disk for whoever resumes it after a crash. */
export class GroupRecord {
  readonly #folder: string;
  readonly #path: string;
  readonly #marks = new Map<number, string>();

  constructor(folder: string) {
    this.#folder = folder;
    this.#path = join(folder, "commands.json");
  }

  add(pid: number, mark: string): void {
    this.#marks.set(pid, mark);
    this.#save();
    guard(pid, true);
  }

  remove(pid: number): void {
    this.#marks.delete(pid);
    this.#save();
    guard(pid, false);
  }

  /** Call it while holding the session's lock. Resolves with whether the last process had left anything running. */
  async endLeftovers(): Promise<boolean> {
    const saved = readStored(this.#path, VERSION);
    // In a copy of a session's folder, the commands are still the original's.
    if (saved?.version !== VERSION || saved.folder !== this.#folder) return false;
    const ours = Object.entries(Object(saved.groups)).filter(
      ([group, mark]) =>
        Number(group) > 1 &&
        membersOf(Number(group)).some(({ pid }) => environmentOf(pid).includes(`${MARK_VARIABLE}=${mark}`)),
    );
    await Promise.all(ours.map(([group]) => new ProcessGroup(Number(group)).stop()));
    this.#save();
    return true;
  }

  /** A full disk must not stop the command that would free it, and the warden still ends that one. */
  #save(): void {
    const record = { version: VERSION, folder: this.#folder, groups: Object.fromEntries(this.#marks) };
    attempt(() => {
      // It throws for a newer icode's, which stays for that one to act on.
      readStored(this.#path, VERSION);
      if (this.#marks.size > 0) saveStored(this.#path, record);
      else rmSync(this.#path);
    });
  }
}
