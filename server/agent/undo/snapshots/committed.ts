import { readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { attempt } from "../../../base/problem.ts";
import { absent, type FileState, fullStamp, unseen } from "../file-state.ts";
import type { Git } from "./git.ts";

// Git tries each name that it is given on each file of the index.
const MAX_NAMED = 20;

/** The files that the user's repository tracks although its ignore rules match them. Its index is only read. */
export class CommittedFiles {
  readonly #git: Git;
  readonly #root: string;
  #stamp = "";
  #names = new Set<string>();

  constructor(git: Git, root: string) {
    [this.#git, this.#root] = [git, root];
  }

  /**
   * Those that the snapshot lacks, with what each was. One that has only now been added to the repository may have
   * been there all along. `rules` are git's options for the ignore rules.
   */
  async lacking(rules: string[]): Promise<[string, FileState][]> {
    const before = this.#names;
    await this.#refresh(rules);
    const names = [...this.#names];
    if (!names.length) return [];
    const named = names.length > MAX_NAMED ? [] : names.map((name) => `:(literal)${name}`);
    const held = new Set(await this.#git.run(["ls-files", "-z", "--", ...named]));
    return names.filter((name) => !held.has(name)).map((name) => [name, before.has(name) ? absent : unseen]);
  }

  async #refresh(rules: string[]): Promise<void> {
    const dotGit = join(this.#root, ".git");
    // In a worktree or a submodule it is a file that says where to look.
    const pointer = attempt(() => statSync(dotGit).isFile() && /^gitdir: (.+)/.exec(readFileSync(dotGit, "utf8"))?.[1]);
    const index = join(pointer ? resolve(this.#root, pointer.trim()) : dotGit, "index");
    const stamp = fullStamp(attempt(() => statSync(index)));
    if (stamp === this.#stamp) return;
    const args = [...rules, "ls-files", "-z", "--cached", "--ignored", "--exclude-standard"];
    // An index that needs the rest of its repository cannot be read from ours, and must not cost the whole snapshot.
    const names = stamp ? await this.#git.run(args, { index }).catch(() => []) : [];
    [this.#stamp, this.#names] = [stamp, new Set(names.filter((name) => !/(^|\/)\.(\.|git)(\/|$)/i.test(name)))];
  }
}
