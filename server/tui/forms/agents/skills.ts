import { forms } from "../../words/forms.ts";
import { skills } from "../../words/skills.ts";
import { browse } from "../browse.ts";
import { action } from "../controls.ts";
import { note } from "../line.ts";
import type { AgentPage } from "./tabs.ts";

export const skillsPage: AgentPage = ({ form, sheet }) => {
  const cwd = sheet.ui.progress.session?.cwd ?? ".";
  const keys = ["auto_load_user_agents_skills", "auto_load_cwd_agents_skills", "paths", "inline"];
  return {
    keys: [...keys.map((key) => `skills.${key}`), "#scripts", "skills"],
    labels: skills.labels,
    looks: {
      skills: { label: "" },
      "skills.auto_load_cwd_agents_skills": { after: () => [note(skills.always)] },
      "skills.paths.*": {
        beside: (at) => [
          action(`browse ${at}`, forms.browse, () => browse(sheet, cwd, undefined, (path) => form.set(at, path))),
        ],
      },
    },
  };
};
