import type { ContextUse } from "../../agent/context/protocol.ts";
import type { Usage } from "../../models/conversation.ts";
import type { Row } from "../screen/frame.ts";
import { span, spread } from "../views/pieces.ts";
import type { Scene } from "../views/scene.ts";
import { context } from "../words/context.ts";
import { grouped } from "../words/count.ts";
import { fixed, type Section } from "./tab.ts";

/** From these shares of the window on, the gauge changes colour. */
const FULL = { warning: 0.7, error: 0.9 };

/** How full the window is, and what the whole session has cost. */
export function contextSections(use: ContextUse, usage: Usage, { theme: { fg } }: Scene, width: number): Section[] {
  const { tab } = context;
  const { usedTokens, windowTokens, cachedTokens } = use;
  const share = Math.min(1, usedTokens / windowTokens);
  const colour = fg[share >= FULL.error ? "error" : share >= FULL.warning ? "warning" : "primary"];
  const filled = Math.ceil(share * width);
  const gauge = [span("━".repeat(filled), colour), span("─".repeat(width - filled), fg.border)];
  const figure = (label: string, tokens: number): Row =>
    spread([span(label, fg.muted)], [span(tokens ? grouped(tokens) : "-")], width);
  const free = Math.max(0, windowTokens - usedTokens);
  return [
    fixed([gauge, figure(tab.used, usedTokens), figure(tab.free, free), figure(tab.size, windowTokens)], {
      title: tab.window,
      note: `${Math.ceil(100 * share)}%`,
    }),
    fixed([figure(tab.input, usage.input), figure(tab.cached, cachedTokens), figure(tab.output, usage.output)], {
      title: tab.usage,
    }),
  ];
}
