import type { ListedChange } from "../../agent/file-list/protocol.ts";
import type { AgentEvent } from "../../agent/protocol.ts";
import type { Entry } from "../../sessions/entries.ts";
import type { Asker } from "../asker.ts";
import type { Ui } from "../ui.ts";

const mayChange = ({ type }: Entry): boolean => /^(tracked|compaction|rollback|redo)$/.test(type);

/** The files that the session has changed. Edits show at once; the core is asked for the whole truth between turns. */
export class ChangedFiles {
  readonly #ui: Ui;
  readonly #asker: Asker;
  #files: ListedChange[] = [];
  #isStale = false;
  /** A session that resumes in the middle of a turn does not wait for its end. */
  #isNew = false;
  #asked = 0;

  constructor(ui: Ui, asker: Asker) {
    [this.#ui, this.#asker] = [ui, asker];
  }

  get list(): ListedChange[] {
    if (this.#isStale && (this.#isNew || !this.#ui.progress.busy)) void this.#ask();
    return this.#files;
  }

  react(event: AgentEvent): void {
    if (event.type === "opened") {
      [this.#files, this.#isStale] = [[], event.entries.some(mayChange)];
      this.#isNew = this.#isStale;
      this.#asked++;
    } else if (event.type === "entry") {
      const { entry } = event;
      const view = entry.type === "tool_result" && entry.result.status === "ok" ? entry.result.view : undefined;
      this.#isStale ||= entry.type === "tracked";
      if (view?.kind !== "diff" || this.#files.some(({ name }) => name === view.path)) return;
      this.#files.push({ name: view.path, change: view.created ? "added" : "modified" });
    }
  }

  async #ask(): Promise<void> {
    const asked = ++this.#asked;
    this.#isStale = this.#isNew = false;
    // If the changes cannot be read, the list stays as it is, and /diff says why.
    const files = await this.#asker.ask("changed_files", {}).catch(() => undefined);
    if (files && asked === this.#asked) this.#files = files;
    this.#ui.redraw();
  }
}
