import type { Env } from "../../base/home.ts";
import { IcodeError } from "../../base/problem.ts";
import { Secrets } from "../../base/secrets.ts";
import { expandHome } from "../../base/tilde.ts";
import { resolveWorkdir } from "../../base/workdir.ts";
import { type AcpProfile, DEPTH_VARIABLE } from "../../config/acp-schema.ts";
import { isOrdinary, registerKeysIn } from "../../config/credentials.ts";
import { Placeholders, variablesIn } from "../../config/placeholders.ts";
import { requireOwnCode } from "../../extensions/launchers.ts";
import { isWithin, locate } from "../../tools/files/target.ts";

// An icode that is its own external agent would otherwise start itself without end.
const MAX_DEPTH = 3;
const INHERITED =
  process.platform === "win32"
    ? "APPDATA HOMEDRIVE HOMEPATH LOCALAPPDATA PATH PATHEXT SYSTEMDRIVE SYSTEMROOT TEMP USERNAME USERPROFILE".split(" ")
    : ["HOME", "LOGNAME", "PATH", "SHELL", "TERM", "USER"];

/** An external agent, and the session that calls on it. */
export interface External {
  name: string;
  acp: AcpProfile;
  cwd: string;
  env: Env;
  secrets: Secrets;
}

export interface Launch {
  command: string;
  args: string[];
  cwd: string;
  env: Env;
}

/** Works out what to start, where and with which variables. */
export async function planLaunch(external: External, signal: AbortSignal): Promise<Launch> {
  const { name, acp, env, secrets } = external;
  const depth = Math.max(0, Number.parseInt(env[DEPTH_VARIABLE] ?? "", 10) || 0) + 1;
  if (depth > MAX_DEPTH) {
    const cause = `${name} was not started: external agents may be nested ${MAX_DEPTH} deep`;
    throw new IcodeError("external_too_deep", `${cause}. Do the task without it.`);
  }
  const fill = (text: string, key: string): Promise<string> => {
    // What is filled in is masked from then on, which would mangle every path below {{HOME}}.
    const variables = variablesIn(text);
    const isPublic =
      !/\{\{\s*!/.test(text) &&
      variables.every((each) => INHERITED.includes(each) || isOrdinary(each, env[each] ?? ""));
    return new Placeholders(env, isPublic ? new Secrets() : secrets).fill(text, `acp.${key} of ${name}`, signal);
  };

  const cwd = resolveWorkdir(locate(await fill(acp.cwd || ".", "cwd"), external).real);
  if (!acp.allow_external_cwd && !isWithin(external.cwd, cwd)) {
    const cause = `${name} would work in ${cwd}, which is outside the working directory`;
    throw new IcodeError("external_cwd", `${cause}. Change acp.cwd, or set acp.allow_external_cwd.`);
  }
  const args: string[] = [];
  for (const arg of acp.args) args.push(await fill(arg, "args"));
  const own = Object.fromEntries(INHERITED.map((key) => [key, env[key]]));
  // A test in the form uses keys that no file has yet.
  registerKeysIn(acp.env, env, secrets);
  for (const [key, value] of Object.entries(acp.env)) own[key] = await fill(value, "env");
  const command = expandHome(await fill(acp.command, "command"), env);
  requireOwnCode(`${name} `, [command, ...args], cwd, external);
  return { command, args, cwd, env: { ...own, [DEPTH_VARIABLE]: String(depth) } };
}
