import type { HookRun } from "../../agent/hooks/protocol.ts";
import { pick } from "../dialogs/pick.ts";
import type { Row } from "../screen/frame.ts";
import { clip, widthOf } from "../screen/width.ts";
import type { Ui } from "../ui.ts";
import { span, spread } from "../views/pieces.ts";
import type { Scene } from "../views/scene.ts";
import { addons } from "../words/addons.ts";
import type { Section, SidebarTab } from "./tab.ts";

const KEPT_RUNS = 100;
const MARKS: Record<string, readonly [string, "error" | "warning"] | undefined> = {
  failed: ["✗", "error"],
  block: ["■", "warning"],
  ask: ["?", "warning"],
  warn: ["!", "warning"],
};
const { hooks: words } = addons;

/** The latest runs of hooks, newest first. */
export class HooksTab implements SidebarTab {
  readonly id = "hooks";
  readonly #ui: Ui;
  readonly #runs: HookRun[] = [];

  constructor(ui: Ui) {
    this.#ui = ui;
  }

  get title(): string {
    return words.title;
  }

  get empty(): string {
    return words.empty;
  }

  add(run: HookRun): void {
    this.#runs.unshift(run);
    this.#runs.splice(KEPT_RUNS);
  }

  sections({ theme: { fg } }: Scene, width: number): Section[] {
    const row = ({ hook, event, outcome, durationMs }: HookRun): Row => {
      const [mark, colour] = MARKS[outcome] ?? ["✓", "success"];
      const time = span(` ${(durationMs / 1000).toFixed(1)}s`, fg.faint);
      const room = width - time.width - 2;
      const name = clip(hook, room);
      const when = room - widthOf(name) > 4 ? clip(`  ${event}`, room - widthOf(name)) : "";
      return spread([span(`${mark} `, fg[colour]), span(name), span(when, fg.muted)], [time], width);
    };
    const at = (index: number): HookRun => this.#runs[index] as HookRun;
    return [
      {
        length: this.#runs.length,
        row: (index): Row => row(at(index)),
        choose: (index): void => this.#show(at(index)),
      },
    ];
  }

  #show({ hook, event, atMs, outcome, failure, payload, result, output }: HookRun): void {
    const parts = { [words.result]: result, [words.output]: output, [words.payload]: payload };
    const body = [
      [event, new Date(atMs).toLocaleTimeString(), failure ?? outcome].join(" · "),
      ...Object.entries(parts).flatMap(([title, text]) => (text.trim() ? `── ${title}\n${text.trimEnd()}` : [])),
    ].join("\n\n");
    pick(this.#ui, { title: hook, body, items: [{ label: words.close }] }, { private: true });
  }
}
