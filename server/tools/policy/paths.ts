import { statSync } from "node:fs";
import { dirname, join } from "node:path";
import { attempt, isWithin, realPath, shortPath, type Target, userHome } from "../files/target.ts";
import type { Concern, ToolboxOptions } from "../toolbox.ts";
import { hookFolders, repositoryRoot } from "./repository.ts";
import { holdsSecret, runsLater } from "./sensitive.ts";

interface Grant {
  folder: string;
  /** Whether it takes in the folders below. */
  deep: boolean;
}

export interface Finding extends Concern {
  /** What approving it opens up for the rest of the session. */
  grant?: Grant;
}

/** Decides which reads and writes need approval, by the name given and by where it leads. */
export class PathPolicy {
  readonly #options: ToolboxOptions;
  readonly #configFolder: string;
  /** The parts of the config folder that exist for the model to read. */
  readonly #readable: string[];
  readonly #grants: Grant[] = [];

  constructor(options: ToolboxOptions) {
    this.#options = options;
    this.#configFolder = realPath(options.home);
    this.#readable = [join(this.#configFolder, "skills"), realPath(options.outputDir)];
  }

  /** What the path is, as in "an environment file", if reading it is sensitive. */
  secretAt(path: string): string | undefined {
    const isConfig = isWithin(this.#configFolder, path) && !this.#isReadable(path);
    return isConfig ? "in icode's config folder" : holdsSecret(path);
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
    const grant = { folder: isFolder ? real : dirname(real), deep: deep && isFolder };
    const covers = ({ folder, deep }: Grant): boolean =>
      deep ? isWithin(folder, real) : folder === grant.folder && !grant.deep;
    if (this.#grants.some(covers)) return findings;
    return [...findings, { kind: "outside_read", text: this.#outside(target), grant }];
  }

  write(target: Target): Finding[] {
    const { cwd, env } = this.#options;
    const findings = [...this.sensitive(target, "write"), ...this.outsideWrite(target)];
    if (!isWithin(cwd, target.real)) return findings;
    const root = repositoryRoot(dirname(target.real));
    const ask = (why: string): number => findings.push({ kind: "write", text: `${this.#name(target)} ${why}.` });
    if (!root) ask("is not in a git repository, so git could not undo the change");
    else if (root === realPath(userHome(env))) ask("is in no git repository but the one that spans the home folder");
    if ((attempt(() => statSync(target.real).nlink) ?? 1) > 1) ask("has other hard links, which change with it");
    return findings;
  }

  outsideWrite(target: Target): Finding[] {
    return isWithin(this.#options.cwd, target.real) ? [] : [{ kind: "outside_write", text: this.#outside(target) }];
  }

  remember(approved: readonly Finding[]): void {
    this.#grants.push(...approved.flatMap(({ grant }) => grant ?? []));
  }

  #isReadable(path: string): boolean {
    return this.#readable.some((folder) => isWithin(folder, path));
  }

  #steersPrograms({ named, real }: Target): string | undefined {
    const { cwd, env } = this.#options;
    if (isWithin(this.#configFolder, real)) return "in icode's config folder";
    // A project may itself lie below a folder such as `.agents`; that does not make all its files configuration.
    const own = (path: string): string => (isWithin(cwd, path) && runsLater(cwd) ? path.slice(cwd.length) : path);
    const what = runsLater(own(real)) ?? runsLater(own(named));
    if (what) return what;
    const root = repositoryRoot(dirname(real));
    return root && hookFolders(root, env).some((folder) => isWithin(folder, real)) ? "a git hook" : undefined;
  }

  #outside(target: Target): string {
    return `${this.#name(target)} is outside the working directory.`;
  }

  #name({ named, real }: Target): string {
    const given = shortPath(named, this.#options.cwd);
    return named === real ? given : `${given} (which leads to ${real})`;
  }
}
