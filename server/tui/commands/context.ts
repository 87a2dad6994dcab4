import type { ContextUse } from "../../agent/context/protocol.ts";
import type { AgentEvent } from "../../agent/protocol.ts";
import { pick } from "../dialogs/pick.ts";
import type { Row } from "../screen/frame.ts";
import type { Feature, Ui } from "../ui.ts";
import { span } from "../views/pieces.ts";
import type { Scene } from "../views/scene.ts";
import { context as words } from "../words/context.ts";

/** Compacting, how full the window is, and a window that turns out smaller than its profile says. */
export function contextFeature(ui: Ui): Feature {
  let use: ContextUse | undefined;
  let closeOffer: (() => void) | undefined;

  function react(event: AgentEvent): void {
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

  function figures({ theme }: Scene): Row[] {
    if (!use?.usedTokens) return [];
    const { usedTokens, windowTokens, cachedTokens } = use;
    const fullness = words.used(Math.ceil((100 * usedTokens) / windowTokens), windowTokens);
    return [fullness, ...(cachedTokens ? [words.cached(cachedTokens)] : [])].map((text) => [
      span(text, theme.fg.faint),
    ]);
  }

  return {
    react,
    figures,
    commands: [
      {
        names: ["compact"],
        summary: words.compact,
        usage: "[instruction]",
        run: (instruction) => ui.send({ type: "compact", instruction }),
      },
    ],
  };
}
