import { type Command, Option } from "commander";
import { filled } from "./values.ts";

const actions = (): Promise<typeof import("./session-actions.ts")> => import("./session-actions.ts");

export function addSessionCommands(program: Command): void {
  const sessions = program.command("sessions").description("list, export or delete saved sessions");
  sessions
    .command("list")
    .description("list the sessions, newest first")
    .option("--search <text>", "only those with this in the id, title, directory or a prompt", filled)
    .option("--json", "print them as JSON")
    .action(async (options) => (await actions()).list(options));
  sessions
    .command("export")
    .description("print a session as Markdown or JSON")
    .argument("<id>", "the session's id", filled)
    .addOption(new Option("--format <format>", "what to print").choices(["markdown", "json"]).default("markdown"))
    .addOption(new Option("--json", "the same as --format json").implies({ format: "json" }))
    .action(async (id: string, options) => (await actions()).print(id, options));
  sessions
    .command("delete")
    .description("delete sessions for good; project files are left alone")
    .argument("<id...>", "the sessions' ids")
    .option("-y, --yes", "do not ask")
    .option("--json", "print the deleted ids as JSON")
    .action(async (ids: string[], options) => (await actions()).remove(ids, options));
}
