import { join } from "node:path";
import { configHome } from "../base/home.ts";
import type { Problem } from "../base/problem.ts";
import { problemLines } from "../base/report.ts";
import { Secrets } from "../base/secrets.ts";
import { resolveWorkdir } from "../base/workdir.ts";
import { loadServeToken } from "../config/serve-token.ts";
import { openAudit } from "./audit.ts";
import { banner, ownerLink } from "./banner.ts";
import { Gate } from "./gate.ts";
import { createHttpServer } from "./http.ts";
import { listen } from "./listen.ts";
import { openBrowser } from "./open-browser.ts";
import { loadXterm } from "./screen/xterm.ts";
import { Shares } from "./shares.ts";
import { acceptSockets } from "./sockets.ts";
import { makeStateFolder } from "./state-folder.ts";
import { Terminal } from "./terminal.ts";

export interface ServerOptions {
  host: string;
  port: number;
  workdir?: string;
  open: boolean;
}

/** Serves the TUI until a signal stops it, and gives the exit status. */
export async function serve(options: ServerOptions): Promise<number> {
  const { stdout } = process;
  const workdir = resolveWorkdir(options.workdir);
  const host = options.host.trim().replace(/^\[(.*)\]$/, "$1");
  const token = loadServeToken(process.env);
  const secrets = new Secrets();
  secrets.add(token);
  // The TUI starts in another directory, where a relative ICODE_HOME would mean another folder.
  const env = { ...secrets.strip(process.env), ...(process.env.ICODE_HOME && { ICODE_HOME: configHome(process.env) }) };

  const tui = { file: process.execPath, args: [join(__dirname, "icode.cjs")], cwd: workdir, env, secrets: [token] };
  const terminal = new Terminal(tui, await loadXterm());
  const folder = makeStateFolder(process.env);
  const warn = (problem: Problem): void => void process.stderr.write(problemLines("warning", problem));
  const audit = openAudit(folder, (text) => secrets.mask(text), warn);
  const gate = new Gate(token, new Shares(folder, audit, warn), { host });
  const app = createHttpServer(gate, join(__dirname, "web"));
  const closeSockets = acceptSockets(app.server, gate, terminal);
  const bound = await listen(app, host, options.port);
  const stopped = stopSignal();
  try {
    await terminal.start();
    const link = ownerLink(host, bound.port, token);
    const colour = stdout.isTTY && stdout.hasColors();
    stdout.write(banner({ link, workdir, bound, overSsh: Boolean(process.env.SSH_CONNECTION), colour }));
    if (options.open) openBrowser(link, env, () => stdout.write("  No browser opened. Paste the link into one.\n\n"));
    await stopped;
  } finally {
    await Promise.all([closeSockets(), terminal.stop(), app.close()]);
  }
  return 0;
}

/** The handlers stay, so that a second Ctrl+C cannot leave the TUI behind. Stopping takes a few seconds at most. */
function stopSignal(): Promise<void> {
  return new Promise((resolve) => {
    process.on("SIGINT", resolve).on("SIGTERM", resolve);
    // Node undoes what nohup arranges, so a server whose output goes to a file ignores the hang-up itself.
    process.on("SIGHUP", () => process.stdout.isTTY && resolve());
  });
}
