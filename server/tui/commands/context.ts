import type { ContextUse } from "../../agent/context/protocol.ts";
import type { AgentEvent } from "../../agent/protocol.ts";
import { addUsage, usageIn } from "../../agent/usage.ts";
import type { Usage } from "../../models/conversation.ts";
import type { Entry } from "../../sessions/entries.ts";
import { pick } from "../dialogs/pick.ts";
import type { Row } from "../screen/frame.ts";
import { contextSections } from "../sidebar/context.ts";
import type { Feature, SlashCommand, Ui } from "../ui.ts";
import { span } from "../views/pieces.ts";
import type { Scene } from "../views/scene.ts";
import { context as words } from "../words/context.ts";

/** Compacting, how full the window is, and a window that turns out smaller than its profile says. */
export function contextFeature(ui: Ui): Feature {
  let use: ContextUse | undefined;
  let closeOffer: (() => void) | undefined;
  let usage: Usage = { input: 0, output: 0, cached: 0 };

  function record(entry: Entry): void {
    if (entry.type === "compaction") usage = { ...entry.facts.usage };
    else addUsage(usage, usageIn(entry));
  }

  function react(event: AgentEvent): void {
    if (event.type === "entry") record(event.entry);
    else if (event.type === "opened") {
      usage = { input: 0, output: 0, cached: 0 };
      for (const entry of event.entries) record(entry);
    }
    if (event.type === "context_use") use = event;
    else if (event.type === "opened" || event.type === "session") ui.send({ type: "measure_context" });
    else if (event.type === "window_too_small") {
      const { model, name, assumedTokens, servedTokens: tokens } = event;
      const accept = (): void => ui.send({ type: "set_window", model, tokens });
      const items = [
        { label: words.later, detail: words.laterDetail },
        { label: words.setWindow(tokens), detail: words.setWindowDetail, run: accept },
      ];
      closeOffer?.();
      const body = words.windows(name, assumedTokens, tokens);
      closeOffer = pick(ui, { title: words.smallWindow, body, items }, { as: "offer" });
    }
  }

  function figures({ theme, sidebar }: Scene): Row[] {
    if (!use?.usedTokens || sidebar.showing === "context") return [];
    const { usedTokens, windowTokens, cachedTokens } = use;
    const fullness = words.used(Math.ceil((100 * usedTokens) / windowTokens), windowTokens);
    return [fullness, ...(cachedTokens ? [words.cached(cachedTokens)] : [])].map((text) => [
      span(text, theme.fg.faint),
    ]);
  }

  return {
    react,
    figures,
    sidebarTabs: [
      {
        id: "context",
        get title(): string {
          return words.tab.title;
        },
        sections: (scene, width) => (use ? contextSections(use, usage, scene, width) : []),
      },
    ],
    get commands(): SlashCommand[] {
      const run = (instruction: string): void => ui.send({ type: "compact", instruction });
      return [{ names: ["compact"], summary: words.compact, usage: "[instruction]", manual: words.manual, run }];
    },
  };
}
