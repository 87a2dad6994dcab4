import type { SkillInfo } from "../../agent/skills/protocol.ts";
import type { Feature } from "../ui.ts";
import { skills as words } from "../words/skills.ts";

/** A command for each skill. */
export function skillsFeature(): Feature {
  let skills: SkillInfo[] = [];
  return {
    react(event): void {
      if (event.type === "opened") skills = [];
      else if (event.type === "skills") skills = event.skills;
    },
    moreCommands: () =>
      skills.map(({ name, description }) => ({
        names: [name],
        summary: description.replace(/\s+/g, " "),
        usage: words.usage,
      })),
  };
}
