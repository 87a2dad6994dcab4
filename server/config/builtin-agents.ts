import { type AgentProfile, agentSchema } from "./agent-schema.ts";
import { builtinFiles } from "./builtin-agent-files.ts";

/** The build puts the result in this file's place, so it must hold nothing else. */
export const builtinAgents: readonly AgentProfile[] = builtinFiles.map((fields) => agentSchema.parse(fields));
