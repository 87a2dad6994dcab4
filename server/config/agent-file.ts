import { isMap, isScalar, isSeq } from "yaml";
import { type AgentProfile, agentSchema } from "./agent-schema.ts";
import { ConfigFault, readConfigText } from "./config-file.ts";
import { entriesOf, parseYaml, type YamlFile } from "./yaml-file.ts";

/** The file as plain data, with keys in snake_case and scalars as text. `lines` gets the line of each path in it. */
function plain(node: unknown, file: YamlFile, path: string, lines: Map<string, number>): unknown {
  if (isSeq(node)) return node.items.map((item, index) => plain(item, file, `${path}${index}.`, lines));
  if (isScalar(node)) return node.value === null ? undefined : (node.source ?? String(node.value));
  if (!node) return undefined;
  if (!isMap(node))
    throw new ConfigFault(`${path.slice(0, -1)} cannot be read. Write it without YAML aliases`, lines.get(path));
  const fields = [...entriesOf(node, file)].map(([key, entry]) => {
    lines.set(`${path}${key}.`, entry.line);
    return [key, plain(entry.node, file, `${path}${key}.`, lines)];
  });
  return Object.fromEntries(fields.filter(([, value]) => value !== undefined));
}

/** Throws a `ConfigFault`. */
export function readAgentFile(path: string): AgentProfile {
  const file = parseYaml(readConfigText(path));
  const lines = new Map<string, number>();
  const { data, error } = agentSchema.safeParse(plain(file.document.contents, file, "", lines) ?? {});
  if (data) return { ...data, path };
  // A misspelt key also leaves one missing, and the misspelling is the cause.
  const issue =
    error.issues.find(({ code, path }) => code === "unrecognized_keys" && path[0] !== "version") ?? error.issues[0];
  const isUnknown = issue?.code === "unrecognized_keys";
  const keys = [...(issue?.path ?? []), ...(isUnknown ? issue.keys.slice(0, 1) : [])];
  const line = keys.map((_, end) => lines.get(`${keys.slice(0, end + 1).join(".")}.`)).findLast(Boolean);
  const fault = isUnknown ? "is not a key of an agent. Check its spelling and indentation" : issue?.message;
  throw new ConfigFault(`${keys.join(".") || "it"} ${fault}`, line);
}
