import { type AgentProfile, agentSchema } from "./agent-schema.ts";
import { ConfigFault, readConfigText } from "./config-file.ts";
import type { Wrong } from "./phrases.ts";
import { type Shape, shapeOf } from "./shape.ts";
import { parseYaml, plainData } from "./yaml-file.ts";

export const agentShape: Shape = shapeOf(agentSchema);

/** Throws a `ConfigFault`. */
export function readAgentFile(path: string, text: string = readConfigText(path)): AgentProfile {
  const lines = new Map<string, number>();
  const { data, error } = agentSchema.safeParse(plainData(parseYaml(text), agentShape, lines));
  if (data) return { ...data, path };
  // A misspelt key also leaves one missing, and the misspelling is the cause.
  const issue =
    error.issues.find(({ code, path }) => code === "unrecognized_keys" && path[0] !== "version") ?? error.issues[0];
  const isUnknown = issue?.code === "unrecognized_keys";
  const keys = [...(issue?.path ?? []), ...(isUnknown ? issue.keys.slice(0, 1) : [])];
  const line = keys.map((_, end) => lines.get(`${keys.slice(0, end + 1).join(".")}.`)).findLast(Boolean);
  const fault = isUnknown
    ? ("is not a key of an agent. Check its spelling and indentation" satisfies Wrong)
    : issue?.message;
  throw ConfigFault.quoting(`${keys.join(".") || "it"} ${fault}`, line);
}
