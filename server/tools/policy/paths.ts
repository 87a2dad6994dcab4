import { statSync } from "node:fs";
import { dirname, join } from "node:path";
import { userHome } from "../../base/home.ts";
import { attempt } from "../../base/problem.ts";
import type { ShellFilter } from "../../config/agent-schema.ts";
import { isWithin, realPath, shortPath, type Target } from "../files/target.ts";
import type { ToolboxOptions } from "../toolbox.ts";
import type { Concern } from "./need.ts";
import type { ConcernText, Sensitivity } from "./phrases.ts";
import { hookFolders, repositoryRoot } from "./repository.ts";
import { holdsSecret, runsLater } from "./sensitive.ts";

export interface Finding extends Concern {
  /** Where the links that a command names lead. The approval rests on that too. */
  links?: string[];
}

/** Decides which reads and writes need approval, by the name given and by where it leads. */
export class PathPolicy {
  readonly #options: ToolboxOptions;
  /** icode's own folders, each with what a path there is said to be. */
  readonly #own: [folder: string, what: Sensitivity][];
  /** The parts of them that exist for the model to read. */
  readonly #readable: string[];

  constructor(options: ToolboxOptions) {
    this.#options = options;
    const { home, outputDir, imageFolder } = options;
    const realHome = realPath(home);
    this.#own = [
      [realHome, "in icode's config folder"],
      // The output lies in this session's folder, and that beside the others.
      [realPath(dirname(dirname(outputDir))), "among icode's saved sessions"],
    ];
    this.#readable = [join(realHome, "skills"), realPath(outputDir), realPath(imageFolder)];
  }

  /** The agent's limits on commands, which hold in every mode. */
  get shellFilter(): ShellFilter | undefined {
    return this.#options.agent.tools.shell_filter;
  }

  /** What the path is, as in "an environment file", if reading it is sensitive. */
  secretAt(path: string): Sensitivity | undefined {
    const own = this.#ownAt(path);
    return own && !this.#isReadable(path) ? own : holdsSecret(path);
  }

  /** Whether the target is sensitive, wherever it lies. */
  sensitive(target: Target, access: "read" | "write"): Finding[] {
    const what =
      this.secretAt(target.real) ??
      holdsSecret(target.named) ??
      (access === "write" ? this.#steersPrograms(target) : undefined);
    return what ? [{ kind: "sensitive", text: `${this.#name(target)} is ${what}.` }] : [];
  }

  /** `deep` is for a read that goes on into the folders below. */
  read(target: Target, deep = false): Finding[] {
    const { real } = target;
    const findings = this.sensitive(target, "read");
    if (isWithin(this.#options.cwd, real) || this.#isReadable(real)) return findings;
    const isFolder = attempt(() => statSync(real).isDirectory()) ?? false;
    const opens = { folder: isFolder ? real : dirname(real), deep: deep && isFolder };
    return [...findings, { kind: "outside_read", text: this.#outside(target), opens }];
  }

  write(target: Target): Finding[] {
    const { cwd, env } = this.#options;
    const findings = [...this.sensitive(target, "write"), ...this.outsideWrite(target)];
    if (!isWithin(cwd, target.real)) return findings;
    const root = repositoryRoot(dirname(target.real));
    const name = this.#name(target);
    const ask = (text: ConcernText): number => findings.push({ kind: "write", text });
    if (!root) ask(`${name} is not in a git repository, so git could not undo the change.`);
    else if (root === realPath(userHome(env)))
      ask(`${name} is in no git repository but the one that spans the home folder.`);
    if ((attempt(() => statSync(target.real).nlink) ?? 1) > 1)
      ask(`${name} has other hard links, which change with it.`);
    return findings;
  }

  outsideWrite(target: Target): Finding[] {
    return isWithin(this.#options.cwd, target.real) ? [] : [{ kind: "outside_write", text: this.#outside(target) }];
  }

  #ownAt(path: string): Sensitivity | undefined {
    return this.#own.find(([folder]) => isWithin(folder, path))?.[1];
  }

  #isReadable(path: string): boolean {
    return this.#readable.some((folder) => isWithin(folder, path));
  }

  #steersPrograms({ named, real }: Target): Sensitivity | undefined {
    const { cwd, env } = this.#options;
    // A project may itself lie below a folder such as `.agents`; that does not make all its files configuration.
    const own = (path: string): string => (isWithin(cwd, path) && runsLater(cwd) ? path.slice(cwd.length) : path);
    const what = this.#ownAt(real) ?? runsLater(own(real)) ?? runsLater(own(named));
    if (what) return what;
    const root = repositoryRoot(dirname(real));
    return root && hookFolders(root, env).some((folder) => isWithin(folder, real)) ? "a git hook" : undefined;
  }

  #outside(target: Target): ConcernText {
    return `${this.#name(target)} is outside the working directory.`;
  }

  #name({ named, real }: Target): string {
    const given = shortPath(named, this.#options.cwd);
    return named === real ? given : `${given} (which leads to ${real})`;
  }
}
