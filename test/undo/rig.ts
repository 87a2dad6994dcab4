import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { drive } from "../agent/harness.ts";
import { calls, says } from "../model/index.ts";

export const sh = (command: string) => calls("bash", { command });
export const write = (path: string, content: string) => calls("write_file", { path, content, overwrite: true });

/** Every file under a folder, with its mode and bytes. */
export function treeOf(folder: string, prefix = ""): Record<string, string> {
  const tree = {};
  for (const name of readdirSync(folder)) {
    const path = join(folder, name);
    const stats = lstatSync(path);
    if (stats.isDirectory()) Object.assign(tree, treeOf(path, `${prefix}${name}/`));
    else if (stats.isSymbolicLink()) tree[prefix + name] = `-> ${readlinkSync(path)}`;
    else tree[prefix + name] = `${(stats.mode & 0o7777).toString(8)} ${readFileSync(path, "latin1")}`;
  }
  return tree;
}

/** The core, with approval out of the way. */
export async function open(box, options = {}) {
  const core = await drive(box, { approval: "bypass", ...options });
  let ticket = 0;
  async function ask(type: string, given = {}) {
    const mine = ++ticket;
    core.send({ type, ticket: mine, ...given });
    const { value, problem } = await core.next("answer", (event) => event.ticket === mine);
    if (problem) throw new Error(problem.message);
    return value;
  }
  /** Resolves with the event that tells how it went. */
  async function undo(to, files = "own", basis?: string) {
    const from = core.events.length;
    core.send({ type: "undo", to, files, basis });
    await core.idle();
    return core.events.slice(from).findLast(({ type }) => /^(undone|undo_unsure|warning)$/.test(type));
  }
  return {
    ...core,
    ask,
    undo,
    id: core.events[0].session.id,
    async turn(...steps) {
      box.model.play([...steps, says("Done.")]);
      core.prompt(`prompt ${core.entries("prompt").length + 1}`);
      await core.idle();
    },
    /** As one who has read the preview. */
    agree: async (to, files = "all") => undo(to, files, (await ask("preview", { span: to })).basis),
    /** By name: what keeps each file from being restored unasked, or "". */
    async caveats(span) {
      const { files } = await ask("preview", { span });
      return Object.fromEntries(files.map(({ name, obstacle, doubt }) => [name, obstacle ?? doubt ?? ""]));
    },
    warnings: () => core.events.filter(({ type }) => type === "warning").map(({ problem }) => problem.message),
  };
}
