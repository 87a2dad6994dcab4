import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { detectColours } from "../base/colours.ts";
import { configHome, type Env } from "../base/home.ts";
import { fileError } from "../base/problem.ts";
import type { Design, Theme } from "./theme.ts";
import { AUTO, builtIn, isBuiltIn } from "./themes/built-in.ts";
import type { OwnTheme } from "./themes/source.ts";
import { createTheme } from "./themes.ts";
import { inBrief } from "./words/problems.ts";
import { themes } from "./words/themes.ts";

/** Which theme is in use: one on trial, else the one in the settings, else the one that suits the terminal. */
export class Look {
  theme: Theme;
  own: readonly OwnTheme[] = [];
  readonly folder: string;
  readonly #env: Env;
  #onChange: (theme: Theme) => void = () => {};
  #wanted = AUTO;
  #trial: Design | undefined;
  #shown: Design | undefined;
  /** Unset until the terminal has said. */
  #terminalIsDark: boolean | undefined;

  private constructor(env: Env) {
    this.#env = env;
    this.folder = join(configHome(env), "themes");
    this.theme = createTheme("ansi", detectColours(env));
  }

  /** Ready for the first frame: of the user's themes, it has read just the one that is wanted. */
  static async open(env: Env, name: string | undefined): Promise<Look> {
    const look = new Look(env);
    if (name && !look.find(name)) await look.#read(name);
    look.choose(name);
    return look;
  }

  get designs(): Design[] {
    return [...Object.values(builtIn), ...this.own];
  }

  /** The name of the chosen theme, whatever is on trial. */
  get chosen(): string {
    const design = this.#wanted.toLowerCase() === AUTO ? undefined : this.find(this.#wanted);
    return design?.name ?? AUTO;
  }

  find(name: string): Design | undefined {
    const key = name.toLowerCase();
    if (key === AUTO) return builtIn[this.#terminalIsDark === false ? "light" : "icode"];
    return isBuiltIn(key) ? builtIn[key] : this.own.find((theme) => theme.name.toLowerCase() === key);
  }

  /** Calls `onChange` now, and with each new theme. */
  watch(onChange: (theme: Theme) => void): void {
    this.#onChange = onChange;
    onChange(this.theme);
  }

  choose(name: string = AUTO): void {
    this.#wanted = name;
    this.#settle();
  }

  /** Shows a theme without choosing it. With none, the trial is over. */
  tryOn(design: Design | undefined): void {
    this.#trial = design;
    this.#settle();
  }

  /** With no answer, a terminal that has yet to give one is taken for dark. */
  terminalIs(dark: boolean = this.#terminalIsDark ?? true): void {
    // A theme in the terminal's own colours is as dark as the terminal.
    if (this.#shown?.dark === undefined && dark !== this.theme.dark) this.#shown = undefined;
    this.#terminalIsDark = dark;
    this.#settle();
  }

  /** Reads the user's themes again, and resolves with what is wrong. */
  async reload(): Promise<string[]> {
    const warnings = await this.#read();
    this.#settle();
    return this.find(this.#wanted) ? warnings : [...warnings, themes.missing(this.#wanted)];
  }

  renew(): void {
    this.theme = { ...this.theme };
    this.#onChange(this.theme);
  }

  async #read(only?: string): Promise<string[]> {
    try {
      // Most people have no theme of their own, and so never load the parser or the colour library.
      const files =
        existsSync(this.folder) && readdirSync(this.folder).length > 0 && (await import("./themes/files.ts"));
      const { own, warnings } = files ? files.readThemes(this.folder, this.own, only) : { own: [], warnings: [] };
      // An unchanged theme stays the same object, so that nothing is laid out again.
      const before = new Map(this.own.map((theme) => [theme.path, theme]));
      this.own = own.map((theme) => {
        const old = before.get(theme.path);
        return old?.text === theme.text ? old : theme;
      });
      return warnings;
    } catch (error) {
      return [inBrief(fileError(`read ${this.folder}`, error))];
    }
  }

  #settle(): void {
    // Until the terminal says whether it is dark, its own colours are the only ones that cannot flash.
    const waits = this.chosen === AUTO && this.#terminalIsDark === undefined;
    const design = this.#trial ?? (waits ? builtIn.ansi : this.find(this.chosen));
    if (!design || design === this.#shown) return;
    this.#shown = design;
    this.theme = createTheme(design, detectColours(this.#env), this.#terminalIsDark);
    this.#onChange(this.theme);
  }
}
