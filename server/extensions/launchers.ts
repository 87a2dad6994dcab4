import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { type Env, userHome } from "../base/home.ts";
import { IcodeError } from "../base/problem.ts";
import { isKnownFolder } from "../config/trust.ts";
import { isWithin, realPath } from "../tools/files/target.ts";

/** These prefer a package that lies in the folder or above, and obey the settings there. */
const PACKAGE_RUNNER = /^(npx|npm|pnpx|pnpm|yarn|bunx|bun|deno)$/;
const PACKAGE_FILES =
  "package.json node_modules .npmrc .yarnrc .yarnrc.yml pnpm-workspace.yaml bunfig.toml deno.json deno.jsonc";
const PROJECT_RUNNER = /^(make|just|cargo|poetry|pipenv|pdm|hatch|bundle|gradle|mvn)$/;
const INTERPRETER = /^(node|tsx|python[\d.]*|ruby|perl|php|(ba|z|da)?sh)$/;
const PREFIX = /^(\w+=.*|(.*\/)?env|exec|command|if|then|else|do|!|)$/;

/**
 * The user's own command can still run a project's code, as `npx NAME` and `python -m NAME` do in its folder. Throws if
 * it is known to, and the user has never trusted `cwd`. `who` completes "… was not started".
 */
export function requireOwnCode(who: string, argv: string[], workdir: string, around: { cwd: string; env: Env }): void {
  const { cwd, env } = around;
  const program = isWithin(cwd, realPath(workdir)) && !isKnownFolder(env, cwd) && borrower(argv, workdir, env);
  if (!program) return;
  const cause = `${who}was not started, since ${program} could run code of ${cwd}, which is not trusted`;
  throw new IcodeError("untrusted_folder", `${cause}. Run \`icode trust\` there, or have it start elsewhere.`);
}

/** The program that takes code from the folder in which it starts. */
function borrower(argv: string[], workdir: string, env: Env): string | undefined {
  const [program = "", ...args] = argv.slice(argv.findIndex((word) => !PREFIX.test(word)));
  const name = basename(program).replace(/\.(exe|cmd)$/i, "");
  if (/^(ba|z|da)?sh$/.test(name) && args.some((arg) => /^-[a-z]*c$/.test(arg))) {
    // What is in quotes is not a command.
    const commands = (args.at(-1) ?? "").replace(/'[^']*'|"[^"]*"/g, "$").split(/[;&|(`{\n]/);
    return commands.map((command) => borrower(command.trim().split(/\s+/), workdir, env)).find(Boolean);
  }
  const isRelative = (path = ""): boolean => /^[\w.]/.test(path) && existsSync(join(workdir, path));
  const borrows =
    (program.includes("/") && isRelative(program)) ||
    PROJECT_RUNNER.test(name) ||
    (/^(uv|go|dotnet)$/.test(name) && args.includes("run") && args[0] !== "tool") ||
    (PACKAGE_RUNNER.test(name) && hasPackage(workdir, realPath(userHome(env)))) ||
    (name.startsWith("python") && /^-[mc]?$/.test(args.find((arg) => !/^-[uBO]$/.test(arg)) ?? "")) ||
    (INTERPRETER.test(name) && isRelative(args.find((arg) => !arg.startsWith("-"))));
  return borrows ? program : undefined;
}

function hasPackage(folder: string, home: string): boolean {
  if (isWithin(folder, home)) return false;
  const above = dirname(folder);
  return (
    PACKAGE_FILES.split(" ").some((name) => existsSync(join(folder, name))) ||
    (above !== folder && hasPackage(above, home))
  );
}
