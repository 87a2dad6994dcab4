import type { ToolKind } from "../../tools/result.ts";
import type { Question } from "../questions.ts";
import type { SkillInfo } from "../skills/protocol.ts";

export interface EditingQuestions {
  describe_runtime: { given: object; answer: Runtime };
}

export type EditingCommand =
  | Question<EditingQuestions>
  /** The user's files were edited. If the agent or model in use is gone, another takes its place. */
  | { type: "adopt_edits"; renamedAgent?: { from: string; to: string } };

/** What the session's agent is working with. */
export interface Runtime {
  agent: { name: string; path?: string };
  model?: {
    name: string;
    path?: string;
    modelId: string;
    baseUrl: string;
    apiStyle: string;
    contextTokens: number;
    outputTokens: number;
  };
  tools: { name: string; kind: ToolKind; description: string }[];
  skills: SkillInfo[];
  /** Each file or folder that the agent names, with the files that were loaded from it. */
  memory: { source: string; files: string[] }[];
}
