import { isWithin, locate } from "../../tools/files/target.ts";
import type { Scope } from "../scope.ts";
import type { Runtime } from "./protocol.ts";

export function describeRuntime({ kit, toolbox, options: { env } }: Scope): Omit<Runtime, "skills"> {
  const { agent, profile, cwd } = kit;
  // Memory is found in any letter case.
  const place = (name: string): string => locate(name, { cwd, env }).named.toLowerCase();
  const unclaimed = new Set(kit.memoryFiles);
  return {
    agent: { name: agent.display_name, path: agent.path },
    model: profile && {
      ...{ name: profile.name, path: profile.path, modelId: profile.modelId, apiStyle: profile.apiStyle },
      // A query may hold a key.
      baseUrl: profile.baseUrl.replace(/\?.*/, ""),
      contextTokens: profile.maxContextTokens,
      outputTokens: profile.maxOutputTokens,
    },
    tools: toolbox.specs.map(({ name, description }) => ({
      ...{ name, description },
      kind: toolbox.label({ id: "", name, arguments: "{}" }).kind,
    })),
    memory: [...agent.memory.files, ...agent.memory.folders].map((source) => ({
      source,
      files: [...unclaimed].filter((name) => isWithin(place(source), place(name)) && unclaimed.delete(name)),
    })),
  };
}
