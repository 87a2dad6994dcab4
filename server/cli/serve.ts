import { type Command, Option } from "commander";
import { SHARE_SECONDS } from "../../shared/api.ts";
import { basePath, controlKey, file, host, lifetimeSeconds, publicUrl } from "./serve-values.ts";
import { filled, port, workdirOption } from "./values.ts";

const SERVE_NOTES = `
If a server is already running, this adds a terminal to it and prints that one's
link. Whoever has the link has your shell. Its token is kept across restarts;
ICODE_SERVE_TOKEN sets it.

To reach it from another machine, run there: ssh -L 7777:127.0.0.1:7777 HOST`;

const SHARE_NOTES = `
Roles:
  view     sees the terminal
  suggest  also offers messages, which you accept, edit or dismiss
  drive    types, and so can run any command as you`;

type Finish = (exitCode: number) => void;

export function addServeCommands(program: Command, finish: Finish): void {
  const serve = program
    .command("serve")
    .description("run icode for a browser and print its link")
    .addOption(workdirOption())
    .option("-d, --detach", "run in the background")
    .option("--restart", "replace the running server, at its address unless one is given")
    .option("--host <address>", "address to listen on (default: 127.0.0.1)", host)
    .option("--port <number>", "port to listen on; 0 picks a free one (default: 7777)", port)
    .option("--tls-cert <file>", "serve HTTPS with this certificate chain, in PEM", file)
    .option("--tls-key <file>", "the certificate's private key, in PEM", file)
    .option("--public-url <url>", "where a proxy shows the page", publicUrl)
    .option("--base-path <path>", "serve under this path (default: that of --public-url)", basePath)
    .option("--allow-insecure", "allow plain HTTP beyond this machine")
    .option("--no-link", "print the address without the token")
    .option("--no-open", "do not open a browser")
    .addHelpText("after", SERVE_NOTES)
    .action(async (options, command: Command) => {
      const [word] = command.args;
      if (word !== undefined) command.error(`error: '${word}' is not a command. For a directory, use -C.`);
      if (!options.tlsCert !== !options.tlsKey) command.error("error: give --tls-cert and --tls-key together.");
      if (options.publicUrl && options.basePath && new URL(options.publicUrl).pathname === "/") {
        options.publicUrl += `${options.basePath.slice(1)}/`;
      }
      finish(await (await import("../serve/main.ts")).runServer(options));
    });
  addServerCommands(serve, finish);
  addLinkCommands(serve);
  serve.allowExcessArguments().hook("preSubcommand", refuseOptionsBefore);

  program
    .command("attach")
    .description("join a served terminal from this one")
    .argument("[link]", "any link, in quotes, or - to read it from standard input (default: the local server)", filled)
    .addOption(terminalOption())
    .option("--name <name>", "what others see you as (default: your user name)", filled)
    .addOption(new Option("--detach-key <key>", "the key that leaves").argParser(controlKey).default("ctrl+]"))
    .action(async (link, options) => (await import("../attach/main.ts")).attach({ ...options, link }));
}

function addServerCommands(serve: Command, finish: Finish): void {
  const load = (): Promise<typeof import("../serve/commands/server.ts")> => import("../serve/commands/server.ts");
  serve
    .command("status")
    .description("show the running server and its terminals")
    .option("--json", "print it as JSON")
    .action(async (options) => (await load()).status(options));
  serve
    .command("stop")
    .description("stop the running server; asks if a terminal is working")
    .option("-y, --yes", "do not ask")
    .action(async (options) => finish(await (await load()).stop(options)));
}

function addLinkCommands(serve: Command): void {
  const load = (): Promise<typeof import("../serve/commands/links.ts")> => import("../serve/commands/links.ts");
  serve
    .command("url")
    .description("print your own link")
    .addOption(terminalOption())
    .option("--qr", "also draw it as a QR code")
    .option("--no-link", "print the address without the token")
    .action(async (options) => (await load()).url(options));
  serve
    .command("share")
    .description("make a guest's link to one terminal and print it")
    .addOption(new Option("--role <role>", "what the guest may do").choices(Object.keys(SHARE_SECONDS)).default("view"))
    .option("--expires <time>", "such as 30s, 10m, 2h or 7d (default: 24h; 1h for drive)", lifetimeSeconds)
    .addOption(terminalOption())
    .option("--qr", "also draw it as a QR code")
    .addHelpText("after", SHARE_NOTES)
    .action(async (options) => (await load()).share(options));
  serve
    .command("shares")
    .description("list the guests' links")
    .option("--json", "print them as JSON")
    .action(async (options) => (await load()).shares(options));
  serve
    .command("revoke")
    .description("end a guest's link now")
    .argument("<id>", "as icode serve shares lists it", filled)
    .action(async (id: string) => (await load()).revoke(id));
  serve
    .command("rotate-token")
    .description("replace your token, end the drive links and print your new link")
    .option("--no-link", "print the address without the token")
    .action(async (options) => (await load()).rotateToken(options));
}

function terminalOption(): Option {
  return new Option("-t, --terminal <id>", "by id or name (default: the one in this directory)").argParser(filled);
}

/** `icode -C dir run …` would otherwise run in the wrong directory without a word. */
export function refuseOptionsBefore(parent: Command, command: Command): void {
  const misplaced = parent.options.find((option) => parent.getOptionValueSource(option.attributeName()) === "cli");
  if (misplaced) parent.error(`error: '${misplaced.flags}' comes before '${command.name()}'. Put options after it.`);
}
