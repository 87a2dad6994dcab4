import { join } from "node:path";
import { type Step, says } from "../../model/index.ts";
import type { Sandbox } from "../../support/sandbox.ts";
import type { Expected } from "../../support/screen.ts";
import { type App, launch } from "../../support/terminal.ts";
import { Gauge, type Reading } from "./gauge.ts";

export const PATIENCE_MS = 30_000;

/** Played at `size` 1 and 10, each time in a sandbox of its own. Each step that it names is a case. */
export type Scene = (stage: Stage, size: number) => Promise<void>;

/** Keys to type, or something that the screen is to show before the next. */
type Move = string | { shows: Expected };
export const shows = (expected: Expected): Move => ({ shows: expected });
export const pasted = (text: string): string => `\x1b[200~${text}\x1b[201~`;
/** Esc as a terminal sends it when asked to be plain about it, so that nothing waits to see what follows. */
export const ESC = "\x1b[27u";

export class Stage {
  readonly box: Sandbox;
  readonly readings = new Map<string, Reading>();
  readonly gauge: Gauge;
  app!: App;
  #turns = 0;

  constructor(box: Sandbox) {
    this.box = box;
    this.gauge = new Gauge(join(box.root, "probe"));
    Object.assign(box.env, this.gauge.env, { ICODE_DEFAULT_APPROVAL_MODE: "bypass" });
  }

  /** `work` may resolve with a reading of its own, of what the gauge cannot see. */
  async step(name: string, work: () => Promise<unknown>): Promise<void> {
    await this.gauge.settle();
    this.gauge.take();
    const own: Partial<Reading> = Object(await work());
    await this.gauge.settle();
    const { costMs, holdMs } = this.gauge.take();
    this.readings.set(name, { costMs: costMs + (own.costMs ?? 0), holdMs: Math.max(holdMs, own.holdMs ?? 0) });
  }

  /** Starts the TUI in place of the last one. */
  async open(args: string[] = [], expected: Expected = "Scripted"): Promise<void> {
    await this.app?.[Symbol.asyncDispose]();
    this.app = await launch({ box: this.box, args, cols: 130, rows: 40 });
    await this.app.screen.waitFor(expected, PATIENCE_MS);
  }

  /** Opens the TUI and has one short turn, which loads what any turn needs. */
  async begin(): Promise<void> {
    await this.open();
    await this.turn("Hello\r");
  }

  async make(...moves: Move[]): Promise<void> {
    for (const move of moves) {
      if (typeof move === "string") this.app.type(move);
      else await this.app.screen.waitFor(move.shows, PATIENCE_MS);
      await this.gauge.settle();
    }
  }

  press(name: string, ...moves: Move[]): Promise<void> {
    return this.step(name, () => this.make(...moves));
  }

  /** Has the model take these steps and then sign off. Gives the words with which it will. */
  script(...steps: Step[]): string {
    const end = `Ended ${++this.#turns}.`;
    this.box.model.play([...steps, says(end)]);
    return end;
  }

  async turn(keys: string, ...steps: Step[]): Promise<void> {
    const end = this.script(...steps);
    await this.make(
      keys,
      shows((text) => text.includes(end) && text.includes("✓ Done")),
    );
  }

  resize(name: string): Promise<void> {
    return this.step(name, async () => {
      for (const cols of [71, 200, 130]) {
        this.app.resize(cols, 40);
        await this.gauge.settle();
      }
    });
  }
}
