import { createContext, Script } from "node:vm";
import { IcodeError } from "../../base/problem.ts";
import { sameName } from "../../config/config-file.ts";
import type { Hook } from "./file.ts";
import type { HookEvent } from "./schema.ts";

/** What a hook is told, less what every payload has. */
export interface Payload {
  event: HookEvent;
  session_id: string;
  profile: string;
  cwd: string;
  tool?: { name: string; kind: string; call_id: string; args: Record<string, unknown> };
  [more: string]: unknown;
}

// The model writes the text, and some patterns take for ever on some texts.
const PATTERN_MS = 1000;
const search = new Script("pattern.test(text)");
let context: object | undefined;

/** Throws if that cannot be told. */
export function matches({ match }: Hook, { profile, tool }: Payload): boolean {
  const among = (names: string[] | undefined, name: string | undefined): boolean =>
    !names || (name !== undefined && names.some((each) => sameName(each, name)));
  if (!among(match.profile, profile) || !among(match.profiles, profile)) return false;
  if (!among(match.tool_kind, tool?.kind) || !among(match.tool_name, tool?.name)) return false;
  return Object.entries(match.args).every(([name, { equals, contains = "", regex }]) => {
    const value = tool && Object.hasOwn(tool.args, name) ? tool.args[name] : null;
    if (value === null) return false;
    const text = typeof value === "string" ? value : JSON.stringify(value);
    return text === (equals ?? text) && text.includes(contains) && (!regex || finds(regex, text));
  });
}

function finds(pattern: RegExp, text: string): boolean {
  context ??= createContext({});
  try {
    return search.runInContext(Object.assign(context, { pattern, text }), { timeout: PATTERN_MS });
  } catch {
    throw new IcodeError("hook_failed", "took too long to match its regex");
  }
}
