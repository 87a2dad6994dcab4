import { configHome } from "../base/home.ts";
import { resolveWorkdir } from "../base/workdir.ts";
import { type AddressFlags, resolveAddress } from "./address.ts";
import type { Announcement } from "./banner.ts";
import { findOrClaim } from "./control/claim.ts";
import { findServer } from "./control/client.ts";
import { givenFlags } from "./flags.ts";
import type { Plan } from "./server.ts";

export interface ServeOptions extends AddressFlags, Pick<Announcement, "link" | "open"> {
  workdir?: string;
  detach?: boolean;
  restart?: boolean;
}

/** `icode serve`: becomes the server, starts one in the background, or adds a terminal to the one that runs. */
export async function start(given: ServeOptions): Promise<number> {
  const { env } = process;
  const workdir = resolveWorkdir(given.workdir);
  // Terminals start in other directories, where a relative ICODE_HOME would mean another folder.
  if (env.ICODE_HOME) env.ICODE_HOME = configHome(env);
  let running = await findServer(env);
  // A plain restart, as after an upgrade, must not strand the open tabs and the links.
  const staysPut = given.restart && givenFlags(given).length === 0;
  const options = staysPut ? { ...running?.facts.address, ...given } : given;
  let started = false;
  if (!running || options.restart) {
    // Bad flags must be found before a running server is stopped for them.
    const plan = await makePlan(options, workdir);
    if (options.detach) {
      ({ running, started } = await (await import("./detach.ts")).startDetached(options, workdir));
    } else {
      await running?.stop();
      running = await findOrClaim(env);
      if (!running) return (await import("./server.ts")).serve(plan);
    }
  }
  await (await import("./join.ts")).join(running, { ...options, workdir }, started);
  return 0;
}

async function makePlan({ link, open, ...flags }: ServeOptions, workdir: string): Promise<Plan> {
  const { tlsCert, tlsKey } = flags;
  const certificate =
    tlsCert && tlsKey ? (await import("./certificate.ts")).loadCertificate(tlsCert, tlsKey) : undefined;
  return { address: await resolveAddress(flags), certificate, workdir, link, open };
}
