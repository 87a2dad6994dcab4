import { type Command, Option } from "commander";
import { filled } from "./values.ts";

const actions = (): Promise<typeof import("./approval-actions.ts")> => import("./approval-actions.ts");

function withSelection(command: Command): Command {
  return command
    .option("--project <dir>", "only those of this project and its sessions", filled)
    .option("--session <id>", "only those of this session", filled);
}

export function addApprovalCommands(program: Command): void {
  const approvals = program.command("approvals").description("list or forget remembered approvals");
  withSelection(approvals.command("list"))
    .description("list the remembered approvals")
    .option("--json", "print them as JSON")
    .action(async (options) => (await actions()).listApprovals(options));
  approvals
    .command("revoke")
    .description("forget one")
    .argument("<id>", "its id in the list")
    .action(async (id: string) => (await actions()).revokeApproval(id));
  withSelection(approvals.command("clear"))
    .description("forget those of a project or a session, or all")
    .addOption(new Option("--all", "every one").conflicts(["project", "session"]))
    .action(async ({ all, project, session }, command: Command) => {
      if (!all && !project && !session) command.error("error: say which to clear, with --project, --session or --all.");
      await (await actions()).clearApprovals({ project, session });
    });
}
