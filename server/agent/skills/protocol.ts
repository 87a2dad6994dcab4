export interface SkillInfo {
  name: string;
  description: string;
  /** The folder that it was found under. Unset: it is written in the agent's file. */
  source?: string;
}

/** The skills of the session's agent have changed. It opens with none. A prompt that starts with `/name` uses one. */
export type SkillEvent = { type: "skills"; skills: SkillInfo[] };
