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
    say(`${printableLine(cwd)} has no .icode/settings.yaml, so there is nothing to trust.`);
    return 0;
  }
  say(
    `${printableLine(project.settings.path)}\n\n${printable(project.settings.text.replaceAll("\r\n", "\n").trimEnd())}\n`,
  );
  const agreed = project.trusted || yes || (await confirm("Trust these settings?"));
  if (agreed === undefined)
    throw new IcodeError("no_terminal", "There is no terminal to ask in. Add --yes to trust them.");
  if (!agreed) return 1;
  trustProject(process.env, project);
  say("Trusted, until they change.");
  return 0;
}
