import { existsSync } from "node:fs";
import type { Env } from "../base/home.ts";
import { isRecord } from "../base/json.ts";
import { ConfigFault, readConfigText } from "./config-file.ts";
import type { Wrong } from "./phrases.ts";
import { normalUrl } from "./profile-schema.ts";
import { type ProviderId, providerIds } from "./providers.ts";

/** What a provider in models.json says about reaching it. */
export interface Connection {
  baseUrl?: string;
  /** A key, or a placeholder for one. */
  apiKey?: string;
  keyCommand?: string;
  contextTokens?: number;
}

export interface JsonProvider extends Connection {
  id: string;
  /** Set if this changes a built-in provider, rather than adding one. */
  builtIn: ProviderId | undefined;
  models: { id: string; name: string; contextTokens?: number; vision?: boolean }[];
}

export interface ModelsJson {
  providers: JsonProvider[];
  /** Without an `id`, the whole file is unreadable. */
  faults: { id?: string; fault: ConfigFault }[];
  ignored: ConfigFault[];
}

const PROVIDER_KEYS = ["api", "baseUrl", "apiKey", "models", "contextWindow"];
const MODEL_KEYS = ["id", "name", "contextWindow", "vision"];

/** Keys are the same in any letter case, with or without underscores. */
export const sameKey = (a: string, b: string): boolean => plain(a) === plain(b);
const plain = (key: string): string => key.toLowerCase().replace(/[\s_-]/g, "");

export function builtInProvider(id: string): ProviderId | undefined {
  return sameKey(id, "claude") ? "anthropic" : providerIds.find((known) => sameKey(known, id));
}

/** One bad provider does not cost the others. No fault quotes a value, which may be a key. */
export function readModelsJson(path: string, env: Env): ModelsJson {
  const file: ModelsJson = { providers: [], faults: [], ignored: [] };
  const attempt = (id: string | undefined, read: () => void): void => {
    try {
      read();
    } catch (fault) {
      if (!(fault instanceof ConfigFault)) throw fault;
      file.faults.push({ id, fault });
    }
  };
  attempt(undefined, () => {
    const text = existsSync(path) ? readConfigText(path) : "";
    const top = text.trim() ? parse(text) : {};
    const { version = 1, providers } = fieldsOf(top, ["version", "providers", "$schema"], "the file", file.ignored);
    if (version !== 1) throw new ConfigFault("version must be 1. If a newer icode wrote this file, update icode");
    if (providers === undefined && !file.ignored.length) return;
    if (!isRecord(providers)) throw new ConfigFault('it must hold {"providers": {…}}');
    for (const [id, value] of Object.entries(providers)) {
      attempt(id.trim(), () => file.providers.push(readProvider(id.trim(), value, env, file.ignored)));
    }
  });
  return file;
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const position = /at position (\d+)/.exec(String(error))?.[1];
    const line = position ? text.slice(0, Number(position)).split(/\r\n?|\n/).length : undefined;
    throw new ConfigFault("this is not valid JSON. Check the commas, quotes and braces, and remove any comments", line);
  }
}

/** An object's values by the `known` spelling of their keys. Text is trimmed, and blank values are left out. */
function fieldsOf(value: unknown, known: string[], where: string, ignored: ConfigFault[]): Record<string, unknown> {
  if (!isRecord(value)) throw new ConfigFault(`${where} must be a JSON object`);
  const fields: Record<string, unknown> = {};
  for (const [typed, each] of Object.entries(value)) {
    const key = known.find((name) => sameKey(name, typed));
    const unknown = `${/^\w{1,30}$/.test(typed) ? typed : "a key"} in ${where} is not known` as const;
    if (key) fields[key] = (typeof each === "string" ? each.trim() || null : each) ?? undefined;
    // Without its address, a built-in provider would send prompts past the gateway.
    else if (known.includes("baseUrl") && /^https?:/i.test(String(each)))
      throw new ConfigFault(`${unknown}. Write baseUrl, or remove it`);
    else ignored.push(new ConfigFault(`${unknown}, and is ignored`));
  }
  return fields;
}

function readProvider(id: string, value: unknown, env: Env, ignored: ConfigFault[]): JsonProvider {
  const where = `providers.${id}`;
  const { api, baseUrl, apiKey, models = [], contextWindow } = fieldsOf(value, PROVIDER_KEYS, where, ignored);
  const fault = (problem: `${string} ${Wrong}`): ConfigFault => new ConfigFault(`${where}.${problem}`);
  const builtIn = api ? undefined : builtInProvider(id);
  if (!builtIn && !sameKey(String(api), "openai-compatible")) throw fault('api must be "openai-compatible"');
  const address = normalUrl(String(baseUrl));
  if (!address && (baseUrl || !builtIn)) throw fault("baseUrl must be a plain http:// or https:// address");
  if (apiKey !== undefined && typeof apiKey !== "string") throw fault("apiKey must be text");
  if (!Array.isArray(models) || (!builtIn && !models.length))
    throw fault('models must be a list such as [{"id": "my-model"}]');
  const tokens = (count: unknown, key: string): number | undefined => {
    if (count === undefined || /^[1-9]\d{0,14}$/.test(String(count)))
      return count === undefined ? count : Number(count);
    throw fault(`${key} must be a whole number of tokens, such as 32768`);
  };
  return {
    id,
    builtIn,
    baseUrl: address,
    ...(apiKey ? readKey(apiKey, env) : {}),
    contextTokens: tokens(contextWindow, "contextWindow"),
    models: models.map((each: unknown, index) => {
      const at = `models[${index}]`;
      const model = fieldsOf(typeof each === "string" ? { id: each } : each, MODEL_KEYS, `${where}.${at}`, ignored);
      const { id: modelId, name = modelId, vision } = model;
      if (typeof modelId !== "string" || typeof name !== "string")
        throw fault(`${at} needs an id, and its id and name must be text`);
      if (vision !== undefined && typeof vision !== "boolean") throw fault(`${at}.vision must be true or false`);
      return { id: modelId, name, vision, contextTokens: tokens(model.contextWindow, `${at}.contextWindow`) };
    }),
  };
}

/** What reads like a variable's name is one even while it is unset, so that it is never sent as the key. */
function readKey(text: string, env: Env): Pick<Connection, "apiKey" | "keyCommand"> {
  if (text.startsWith("!")) return { keyCommand: text.slice(1) };
  const marked = /^\$\{?([A-Za-z_]\w*)\}?$/.exec(text)?.[1];
  // EMPTY is what vLLM's examples send. A long run of capitals and digits is a key, which an error must not print.
  const isCapitals = !/[a-z]/.test(text) && text !== "EMPTY" && !/^(?=.*\d)[A-Z\d]{16,}$/.test(text);
  const isName =
    /^[A-Za-z_]\w*$/.test(text) && (Object.hasOwn(env, text) || isCapitals || /_(api)?(key|token)$/i.test(text));
  return { apiKey: marked || isName ? `{{${marked ?? text}}}` : text };
}
