import type { AgentEvent } from "../../agent/protocol.ts";
import { Asker } from "../asker.ts";
import type { Ui } from "../ui.ts";
import { reasonOf } from "../words/problems.ts";
import type { Suggestion } from "./composer.ts";
import type { Draft } from "./draft.ts";
import { FileIndex } from "./file-index.ts";

const MENTION = /(?<=^|[\s(（，。：])@("[^"\n]{0,200}|[^\s"]{0,200})$/;

/** Suggests files for a word that starts with `@`. Each new one has the folder listed again. */
export class Mentions {
  readonly #ui: Ui;
  readonly #asker: Asker;
  #listed: { cwd?: string; index: FileIndex } | undefined;
  #isListing = false;
  /** Where the one that is being typed starts. */
  #open: { draft: Draft; start: number } | undefined;

  constructor(ui: Ui) {
    [this.#ui, this.#asker] = [ui, new Asker(ui)];
  }

  react(event: AgentEvent): void {
    this.#asker.react(event);
  }

  suggest(draft: Draft, settled: boolean): Suggestion[] {
    const ui = this.#ui;
    const [typed, query = ""] = MENTION.exec(draft.beforeCaret.slice(-256)) ?? [];
    const start = draft.beforeCaret.length - (typed?.length ?? 0);
    const isNew = this.#open?.draft !== draft || this.#open.start !== start;
    if (typed && isNew && !this.#isListing) void this.#list();
    this.#open = typed ? { draft, start } : undefined;
    if (!typed || !this.#listed || this.#listed.cwd !== ui.progress.session?.cwd) return [];
    const { paths, done } = this.#listed.index.find(query.replace(/^"?(\.\/)?/, ""), settled);
    if (!done) ui.redraw();
    return paths.map((path) => {
      const quote = /\s/.test(path) ? '"' : "";
      const text = `@${quote}${path}${path.endsWith("/") ? "" : `${quote} `}`;
      const nameStart = path.lastIndexOf("/", path.length - 2) + 1;
      const [label, summary] = [path.slice(nameStart), path.slice(0, nameStart)];
      return { text, label, summary, replaces: typed.length, partial: true };
    });
  }

  async #list(): Promise<void> {
    const ui = this.#ui;
    const cwd = ui.progress.session?.cwd;
    this.#isListing = true;
    const paths = await this.#asker.ask("list_files", {}).catch((error) => {
      ui.notify(reasonOf(error), "warning");
      return [];
    });
    [this.#listed, this.#isListing] = [{ cwd, index: new FileIndex(paths) }, false];
    ui.redraw();
  }
}
