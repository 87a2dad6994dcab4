import { rmSync } from "node:fs";
import { join } from "node:path";
import { version } from "../../package.json";
import type { ServerStatus, Share } from "../../shared/api.ts";
import { linkTo } from "../../shared/links.ts";
import { toProblem } from "../base/problem.ts";
import { type Address, ownerPage } from "./address.ts";
import { addApi } from "./api.ts";
import { type Announcement, announce } from "./banner.ts";
import type { Certificate } from "./certificate.ts";
import type { Facts } from "./control/facts.ts";
import { listenForCommands } from "./control/listener.ts";
import { Gate } from "./gate.ts";
import { createHttpServer } from "./http.ts";
import { Keys } from "./keys.ts";
import { listen } from "./listen.ts";
import { redirectPage } from "./open-browser.ts";
import { findReach } from "./reach.ts";
import { loadXterm } from "./screen/xterm.ts";
import { acceptSockets } from "./sockets.ts";
import { stateFolder } from "./state-folder.ts";
import { withoutPtys } from "./terminals/program.ts";
import { Terminals } from "./terminals.ts";

export interface Plan extends Pick<Announcement, "link" | "open"> {
  address: Address;
  certificate?: Certificate;
  workdir: string;
}

/** Serves until it is told to stop, and gives the exit status. The state folder must be claimed already. */
export async function serve({ address, certificate, workdir, link, open }: Plan): Promise<number> {
  const { env, pid } = process;
  const folder = stateFolder(env);
  const keys = new Keys(env);
  const gate = new Gate(keys.token, keys.shares, { ...address, certifies: certificate?.covers });
  // The port is known only once it is bound.
  const page = (): string => ownerPage(address, certificate?.name);
  const terminals = new Terminals({
    folder,
    tui: { file: process.execPath, args: [join(__dirname, "icode.cjs")] },
    cwd: workdir,
    env,
    secrets: [keys.token],
    createXterm: await loadXterm(),
    audit: keys.audit,
    warn: keys.warn,
    addressOf: (terminal: string): string => linkTo(page(), { terminal }),
    closed: (id: string): void => dropLinks(keys, ({ terminal }) => terminal === id),
  });
  keys.on("made", (token) => terminals.mask(token)).on("rotated", (token) => gate.replaceToken(token));

  const { stopped, stop } = stopSignal();
  const status = (): ServerStatus => {
    return { version, pid, reach: findReach(address, env, certificate?.name), terminals: terminals.list() };
  };
  const facts = (): Facts => ({ ...status(), address, page: page(), token: keys.token });
  const app = createHttpServer(gate, join(__dirname, "web"), { basePath: address.basePath, pem: certificate?.pem });
  addApi(app, { terminals, keys, status, stop });
  const closeSockets = acceptSockets(app.server, gate, terminals);
  // Fastify binds both of localhost's addresses. Any other name is bound as it was checked.
  ({ port: address.port } = await listen(app, address.host === "localhost" ? address.host : address.ip, address.port));
  try {
    const terminal = await terminals.start();
    dropLinks(keys, (share) => !terminals.list().some(({ id }) => id === share.terminal));
    const stopCommands = await listenForCommands(folder, app, facts);
    announce({ facts: facts(), terminal, how: "serving", link, open }, withoutPtys());
    await stopped;
    stopCommands();
    rmSync(redirectPage(env), { force: true });
  } finally {
    await Promise.all([closeSockets(), terminals.stop(), app.close()]);
  }
  return 0;
}

/** Their terminal is gone, so they open nothing even if this cannot be saved. */
function dropLinks(keys: Keys, fits: (share: Share) => boolean): void {
  try {
    keys.shares.revoke(fits);
  } catch (error) {
    keys.warn(toProblem(error));
  }
}

/** The handlers stay, so that a second Ctrl+C cannot leave a TUI behind. Stopping takes a few seconds at most. */
function stopSignal(): { stopped: Promise<void>; stop(): void } {
  let stop = (): void => {};
  const stopped = new Promise<void>((resolve) => {
    stop = resolve;
  });
  process.on("SIGINT", stop).on("SIGTERM", stop);
  // Node undoes what nohup arranges, so a server whose output goes to a file ignores the hang-up itself.
  process.on("SIGHUP", () => process.stdout.isTTY && stop());
  return { stopped, stop };
}
