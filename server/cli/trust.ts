import { confirm } from "../base/ask.ts";
import { printable, printableLine } from "../base/printable.ts";
import { IcodeError } from "../base/problem.ts";
import { resolveWorkdir } from "../base/workdir.ts";
import { isKnownFolder, readProject, trustProject } from "../config/trust.ts";

const NOTHING = "It has no settings, hooks, extensions, workflows or skills.";
const ALSO =
  "Your own MCP servers, hooks and agents may then start here with programs, such as npx, that run its code.";

/** `icode trust`. Resolves with the exit code. */
export async function trust({ workdir, yes }: { workdir?: string; yes?: boolean }): Promise<number> {
  const say = (text: string): void => void process.stdout.write(`${text}\n`);
  const cwd = resolveWorkdir(workdir);
  const project = readProject(process.env, cwd);
  say(`${printableLine(cwd)}\n\n${project ? printable(project.listing) : NOTHING}\n\n${ALSO}\n`);
  const isTrusted = project ? project.trusted : isKnownFolder(process.env, cwd);
  const agreed = isTrusted || yes || (await confirm("Trust all of this, and let it run as you?"));
  if (agreed === undefined)
    throw new IcodeError("no_terminal", "There is no terminal to ask in. Add --yes to trust it.");
  if (!agreed) return 1;
  trustProject(process.env, project ?? { cwd, hash: "" });
  say(project ? "Trusted, until any of it changes." : "Trusted.");
  return 0;
}
