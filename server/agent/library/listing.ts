import { appendFileSync, lstatSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { printableLine } from "../../base/printable.ts";
import { attempt, fileError } from "../../base/problem.ts";
import type { Entry, EntryOf } from "../../sessions/entries.ts";
import { type Index, type SessionStore, titleIn } from "../../sessions/store.ts";
import type { Scope } from "../scope.ts";
import { noteLatest } from "./latest.ts";

const TITLE_LENGTH = 80;
const MAX_SEARCHED_CHARS = 20_000;
// A model that gives no title in this many tries is not going to.
const MAX_TITLE_TRIES = 3;

/** How the open session appears among the others: it keeps the index, the title and the text for searches. */
export class Listing {
  readonly #scope: Scope;
  readonly #store: SessionStore;
  readonly #onChange: () => void;
  #index: Partial<Index>;
  #titling: AbortController | undefined;
  #titleTries = 0;
  #wasUsed = false;

  /** `onChange` tells the front end of a new title. */
  constructor(scope: Scope, store: SessionStore, onChange: () => void) {
    [this.#scope, this.#store, this.#onChange] = [scope, store, onChange];
    const { journal } = scope;
    const { id, saved } = journal.log;
    this.#index = (saved && store.readIndex(id)) || {};
    if (saved && this.#index.turns !== journal.history.facts.turns) attempt(() => this.#mend());
    journal.listen((entry) => this.#hear(entry));
  }

  get title(): string {
    return titleIn(this.#index);
  }

  get hasCustomTitle(): boolean {
    return Boolean(this.#index.customTitle);
  }

  rename(title: string): void {
    const customTitle = titleOf(this.#scope.options.secrets.mask(title));
    try {
      this.#save({ customTitle });
    } catch (error) {
      throw fileError(`save the title in ${this.#scope.folder}`, error);
    }
    this.#index = { ...this.#index, customTitle };
    this.#onChange();
    if (this.#scope.journal.history.turn === "done") this.#askForTitle();
  }

  async close(): Promise<void> {
    this.#titling?.abort();
    const { folder, journal } = this.#scope;
    if (this.#wasUsed) attempt(() => this.#save({ otherBytes: bytesIn(folder, this.#store.logPath(journal.log.id)) }));
  }

  #hear(entry: Entry): void {
    const { id } = this.#scope.journal.log;
    if (entry.type === "prompt") this.#notePrompt(entry);
    else if (entry.type === "rollback" || entry.type === "redo") this.#note({ turns: entry.turns });
    else if (entry.type === "turn_end" && entry.outcome === "done") this.#askForTitle();
    else if (entry.type === "compaction" && entry.erased) attempt(() => rmSync(this.#store.promptsPath(id)));
  }

  #notePrompt(prompt: EntryOf<"prompt">): void {
    const { journal, options } = this.#scope;
    const { turns } = journal.history.facts;
    const text = options.secrets.mask(prompt.text);
    // A local server answers one request at a time, and the user's comes first.
    this.#titling?.abort();
    if (!this.#wasUsed) noteLatest(this.#store, journal.log.id);
    this.#wasUsed = true;
    const isFirst = (turns === 1 && !prompt.midTurn) || !this.#index.opening;
    this.#note({ turns, frontEnd: options.frontEnd, ...(isFirst && { opening: titleOf(text), autoTitle: "" }) });
    const searched = `${text.slice(0, MAX_SEARCHED_CHARS)}\n`;
    attempt(() => appendFileSync(this.#store.promptsPath(journal.log.id), searched, { mode: 0o600 }));
  }

  /** The index can be worked out again, and a full disk is reported by the log, so a failure here stops nothing. */
  #note(change: Partial<Index>): void {
    const { title } = this;
    this.#index = { ...this.#index, ...change };
    attempt(() => this.#save({}));
    if (title !== this.title) this.#onChange();
  }

  #save(change: Partial<Index>): void {
    const { journal, kit } = this.#scope;
    if (journal.log.saved) this.#store.writeIndex(journal.log.id, kit.cwd, { ...this.#index, ...change });
  }

  /** After a kill, or the loss of the index. */
  #mend(): void {
    const { log, history } = this.#scope.journal;
    this.#index.turns = history.facts.turns;
    this.#index.opening ||= log.read((reader) => {
      let first = "";
      for (const entry of reader.branch()) if (entry.type === "prompt") first = entry.text;
      return titleOf(this.#scope.options.secrets.mask(first));
    });
    this.#save({});
  }

  #askForTitle(): void {
    const scope = this.#scope;
    const isWanted = scope.options.frontEnd === "tui" && scope.settings["session.title.auto"];
    if (!isWanted || this.#index.customTitle || this.#index.autoTitle || this.#titleTries === MAX_TITLE_TRIES) return;
    this.#titling?.abort();
    this.#titling = new AbortController();
    const { signal } = this.#titling;
    const ask = async (): Promise<void> => {
      // Without one the session goes by its first prompt, which is no reason to trouble the user.
      const title = await (await import("./title.ts")).writeTitle(scope, signal).catch(() => "");
      if (signal.aborted) return;
      this.#titleTries++;
      if (title) this.#note({ autoTitle: titleOf(title) });
    };
    void ask();
  }
}

function titleOf(text: string): string {
  const start = printableLine(text.trimStart().slice(0, TITLE_LENGTH * 4));
  return [...start.replace(/\s+/g, " ")].slice(0, TITLE_LENGTH).join("").trimEnd();
}

function bytesIn(folder: string, except: string): number {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => join(folder, name));
  const sizeOf = (path: string): number => {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    return stats?.isFile() && path !== except ? stats.size : 0;
  };
  return paths.reduce((sum, path) => sum + sizeOf(path), 0);
}
