import { printable, printableLine } from "../base/printable.ts";
import { IcodeError } from "../base/problem.ts";
import { resolveWorkdir } from "../base/workdir.ts";
import { readProject, trustProject } from "../config/trust.ts";
import { confirm } from "../serve/commands/ask.ts";

/** `icode trust`. Resolves with the exit code. */
export async function trust({ workdir, yes }: { workdir?: string; yes?: boolean }): Promise<number> {
  const say = (text: string): void => void process.stdout.write(`${text}\n`);
  const cwd = resolveWorkdir(workdir);
  const project = readProject(process.env, cwd);
  if (!project) {
    say(`${printableLine(cwd)} has no settings, hooks, extensions, workflows or skills, so there is nothing to trust.`);
    return 0;
  }
  say(`${printableLine(cwd)}\n\n${printable(project.listing)}\n`);
  const agreed = project.trusted || yes || (await confirm("Trust all of this, and let it run as you?"));
  if (agreed === undefined)
    throw new IcodeError("no_terminal", "There is no terminal to ask in. Add --yes to trust it.");
  if (!agreed) return 1;
  trustProject(process.env, project);
  say("Trusted, until any of it changes.");
  return 0;
}
