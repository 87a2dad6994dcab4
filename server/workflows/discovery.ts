import { accessSync, constants, existsSync, lstatSync, readdirSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { configHome, type Env } from "../base/home.ts";
import { errorCode, fileError, IcodeError, type Problem, toError, toProblem } from "../base/problem.ts";
import { type Location, listFiles } from "./source.ts";
import { workerFile } from "./worker/process.ts";

const EXTENSIONS = [".ts", ".js", ".mjs"];
const SCRIPT = /^(.+)(\.ts|\.js|\.mjs)$/i;

export interface Discovered {
  workflows: Location[];
  skipped: (Problem & { id: string })[];
}

/** The workflow in a file or folder. Undefined if the name is not one of a workflow. */
export function locate(path: string, origin: Location["origin"]): Location | undefined {
  const name = basename(path);
  const stats = lstatSync(path);
  const id = stats.isDirectory() ? undefined : SCRIPT.exec(name)?.[1];
  if (id) return id.endsWith(".d") ? undefined : { id, origin, path, entry: path };
  if (stats.isFile()) return undefined;
  const entry = EXTENSIONS.map((extension) => join(path, name + extension)).find((each) => existsSync(each));
  if (entry) return { id: name, origin, path, entry };
  throw new IcodeError("no_entry", `${path} is skipped: it has no ${name}.ts, .js or .mjs. Name its entry so.`);
}

/** Runs no code. Of several with one id, the first that can be read wins. */
export function discover(env: Env, cwd: string): Discovered {
  const real = (folder: string): string => (existsSync(folder) ? realpathSync(folder) : folder);
  // In the home folder, `.icode` is the user's own.
  const folders = new Map<string, Location["origin"]>([
    [real(join(cwd, ".icode", "workflows")), "workdir"],
    [real(join(configHome(env), "workflows")), "global"],
    [join(dirname(workerFile()), "builtin-workflows"), "builtin"],
  ]);
  const found = new Map<string, Location>();
  const skipped: Discovered["skipped"] = [];
  const skip = (id: string, path: string, error: unknown): void =>
    void skipped.push({ id, ...toProblem(fileError(`read ${path}`, error)) });
  for (const [folder, origin] of folders) {
    let names: string[] = [];
    try {
      names = readdirSync(folder).filter((name) => !/^[._]|^node_modules$/.test(name));
    } catch (error) {
      if (errorCode(error) !== "ENOENT") skip("", folder, error);
    }
    const rank = (name: string): number => EXTENSIONS.indexOf(SCRIPT.exec(name)?.[2]?.toLowerCase() ?? "");
    for (const name of names.sort((a, b) => rank(a) - rank(b))) {
      try {
        const location = locate(join(folder, name), origin);
        if (!location || found.has(location.id)) continue;
        listFiles(location);
        accessSync(location.entry, constants.R_OK);
        found.set(location.id, location);
      } catch (error) {
        skip(SCRIPT.exec(name)?.[1] ?? name, join(folder, name), error);
      }
    }
  }
  const order = [...folders.values()];
  const workflows = [...found.values()].sort(
    (a, b) => order.indexOf(a.origin) - order.indexOf(b.origin) || a.id.localeCompare(b.id),
  );
  return { workflows, skipped };
}

export function findWorkflow(env: Env, cwd: string, wanted: string): Location {
  const { workflows, skipped } = discover(env, cwd);
  const found =
    workflows.find(({ id }) => id === wanted) ?? workflows.find(({ id }) => id.toLowerCase() === wanted.toLowerCase());
  if (found) return found;
  const broken = skipped.find(({ id }) => id === wanted);
  if (broken) throw toError(broken);
  throw new IcodeError(
    "workflow_not_found",
    `There is no workflow "${wanted}". Run \`icode workflow list\` to see them.`,
  );
}
