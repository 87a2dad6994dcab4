import { isRecord, parseJson } from "../base/json.ts";
import { ConfigFault } from "./config-file.ts";
import type { Wrong } from "./phrases.ts";

/** A profile's `chat_options`, sorted by where each goes. All may hold placeholders. */
export interface ChatOptions {
  /** Merged into the body. `null` takes a field out. */
  body: Record<string, unknown>;
  /** By lower-case name. They win over `http_headers`. */
  headers: Record<string, string>;
  betas: string[];
}

const BUILT = "icode builds the messages, tools and system prompt itself";
const LIMIT = "Use the max_output_tokens key of the profile";
const refused = new Map<string, `Use the ${string} key of the profile` | `Remove it: ${typeof BUILT}`>([
  ["model", "Use the model_id key of the profile"],
  ["stream", "Use the stream key of the profile"],
  ...["messages", "input", "instructions", "system", "tools"].map((key) => [key, `Remove it: ${BUILT}`] as const),
  ...["max_tokens", "max_completion_tokens", "max_output_tokens"].map((key) => [key, LIMIT] as const),
]);
const OBJECTS = ["extra_body", "extra_headers"];
// A placeholder starts with braces too.
const STARTS_LIKE_JSON = /^\s*(\[|"|\{(?!\{))/;

export function isHeaderName(name: string): boolean {
  return /^[\w!#$%&'*+.^`|~-]+$/.test(name);
}

/** Throws a `ConfigFault`, which names the option and never its value. */
export function readChatOptions(written: Record<string, unknown>, line?: number): ChatOptions {
  const fault = (key: string, problem: Wrong): ConfigFault => new ConfigFault(`chat_options.${key} ${problem}`, line);
  const rows = Object.entries(written).map(([key, value]): [string, unknown] => {
    const read = typeof value === "string" && STARTS_LIKE_JSON.test(value) ? parseJson(value) : value;
    if (read === undefined) throw fault(key, "starts like JSON but is not. Check its braces, quotes and commas");
    if (OBJECTS.includes(key) && read !== null && !isRecord(read)) throw fault(key, "must be a map or a JSON object");
    return [key.trim(), read];
  });
  const { extra_body, extra_headers, betas, additional_beta_flags, ...fields } = Object.fromEntries(rows);

  const body: ChatOptions["body"] = { ...fields, ...(extra_body as object) };
  for (const [key, value] of [...Object.entries(fields), ...Object.entries(body)]) {
    const advice = refused.get(key);
    // A service that takes no output limit needs a way to leave it out.
    if (advice && !(advice === LIMIT && value === null)) throw fault(key, `cannot be set here. ${advice}`);
    if (key === "n" && value !== 1 && value !== null) throw fault(key, "must be 1: icode supports only n=1");
  }
  const headers = Object.entries(extra_headers ?? {}).map(([name, value]) => {
    if (isHeaderName(name) && typeof value !== "object") return [name.toLowerCase(), String(value)];
    throw fault("extra_headers", "must hold names that are valid in HTTP, each with text");
  });
  const flags = Object.entries({ additional_beta_flags, betas }).flatMap(([key, value]) => {
    const list = [value ?? []].flat();
    if (list.every((flag) => typeof flag === "string")) return list;
    throw fault(key, "must be a list of names");
  });
  return { body, headers: Object.fromEntries(headers), betas: flags };
}
