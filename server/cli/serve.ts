import type { Command } from "commander";
import { filled, port, workdirOption } from "./values.ts";

const SERVE_NOTES = `
Whoever has the printed link has your shell. Its token is kept across restarts;
ICODE_SERVE_TOKEN sets it. To reach another machine: ssh -L 7777:127.0.0.1:7777 HOST`;

export function addServeCommands(program: Command, finish: (exitCode: number) => void): void {
  program
    .command("serve")
    .description("run icode for a browser and print its link")
    .option("--host <address>", "address to listen on", filled, "127.0.0.1")
    .option("--port <number>", "port to listen on; 0 picks a free one", port, 7777)
    .addOption(workdirOption())
    .option("--no-open", "do not open a browser")
    .addHelpText("after", SERVE_NOTES)
    .action(async (options) => finish(await (await import("../serve/main.ts")).runServer(options)));
}
