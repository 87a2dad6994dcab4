import { isAbsolute, relative, resolve } from "node:path";
import { expandHome } from "../../../base/tilde.ts";
import { agents } from "../../words/agents.ts";
import { forms } from "../../words/forms.ts";
import { browse } from "../browse.ts";
import { action, toggle } from "../controls.ts";
import type { Look } from "../form.ts";
import type { Control } from "../line.ts";
import type { AgentPage } from "./tabs.ts";

export const memoryPage: AgentPage = ({ form, sheet }) => {
  const cwd = sheet.ui.progress.session?.cwd ?? ".";
  const look = (files?: RegExp): Look => ({
    beside(at: string): Control[] {
      const typed = form.text(at).trim();
      const isRelative = !isAbsolute(typed) && !typed.startsWith("~");
      const full = resolve(cwd, expandHome(typed, sheet.ui.env));
      const put = (path: string, asRelative: boolean): boolean => {
        const short = relative(cwd, path) || ".";
        const isInside = !/^\.\.([\\/]|$)/.test(short);
        form.set(at, asRelative && isInside ? short : path);
        return isInside;
      };
      const flip = (on: boolean): void => void (!put(full, on) && on && sheet.say(agents.outside, "warning"));
      return [
        action(`browse ${at}`, forms.browse, () => browse(sheet, cwd, files, (path) => put(path, isRelative))),
        { ...toggle(`relative ${at}`, isRelative, flip, agents.relative), about: agents.aboutRelative },
      ];
    },
  });
  return {
    ...{ keys: ["memory"], labels: agents.labels },
    looks: { memory: { label: "" }, "memory.files.*": look(/\.(md|txt)$/i), "memory.folders.*": look() },
  };
};
