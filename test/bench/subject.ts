import { mkdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startModel } from "../model/index.ts";
import { Sandbox } from "../support/sandbox.ts";
import { type Adapter, agents, bare, FLOOR } from "./agents.ts";
import { gemini } from "./gemini.ts";
import { commandOf, modulesOf, peerPath } from "./install.ts";
import { notes, shortReply } from "./scripts.ts";

/** An installed agent, with a HOME, a repository and a model of its own. */
export interface Agent {
  name: string;
  box: Sandbox;
  modules: string;
  bin: string;
  tui: string[];
  headless: Adapter["headless"];
  /** Runs before each start of the UI. */
  reset?(): void;
}

/** Without `peers`, it is the icode that was installed into this run's temporary folder. */
export async function setUpAgent(name: string, peers?: string): Promise<Agent> {
  const adapter = name === FLOOR ? bare : agents[name];
  if (!adapter) throw new Error(`There is no agent named ${name}.`);
  const folder = peers ?? tmpdir();
  const bin = name === FLOOR ? adapter.bin : commandOf(folder, adapter.bin);
  const box = new Sandbox(await startModel(shortReply, [gemini]));
  // The peers send fields of their own, and icode runs with its defaults.
  box.model.configure({ strict: false });
  for (const name of Object.keys(box.env)) if (name.startsWith("ICODE_")) delete box.env[name];
  const place = { url: box.model.url, cwd: box.project };
  const TMPDIR = join(box.root, "tmp");
  mkdirSync(TMPDIR);
  const terminal = { TERM: "xterm-256color", COLORTERM: "truecolor" };
  Object.assign(box.env, { TMPDIR }, terminal, peers && { PATH: peerPath(peers) }, adapter.env?.(place));
  for (const [path, content] of Object.entries(adapter.files(place))) {
    box.writeFiles({ [`~/${path}`]: typeof content === "string" ? content : JSON.stringify(content) });
  }
  box.writeFiles(Object.fromEntries(notes.map(({ name, token }) => [name, `A small note.\n${token}\n`])));
  box.commitAll();
  return {
    name,
    box,
    bin,
    modules: name === FLOOR ? bin : modulesOf(folder, adapter.bin),
    tui: adapter.tui ?? [],
    headless: adapter.headless,
  };
}
