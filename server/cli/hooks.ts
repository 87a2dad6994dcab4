import type { Command } from "commander";
import { workdirOption } from "./values.ts";

const hookActions = (): Promise<typeof import("./hook-actions.ts")> => import("./hook-actions.ts");

export function addHookCommands(program: Command, finish: (code: number) => void): void {
  const hook = program.command("hook").description("list or check the hooks");
  const reporting = (command: Command): Command => command.addOption(workdirOption()).option("--json", "print JSON");
  reporting(hook.command("list"))
    .description("list the hooks files and their hooks")
    .action(async (options) => (await hookActions()).listHooks(options));
  reporting(hook.command("validate"))
    .description("check hooks files without running anything")
    .argument("[path]", "a hooks file or its folder; if absent, yours and the project's")
    .action(async (path: string | undefined, options) =>
      finish(await (await hookActions()).validateHooks(path, options)),
    );
}
