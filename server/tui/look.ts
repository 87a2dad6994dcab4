import { detectColours } from "../base/colours.ts";
import type { Env } from "../base/home.ts";
import type { Theme } from "./theme.ts";
import { createTheme, isThemeName } from "./themes.ts";
import { words } from "./words.ts";

/** Which theme is in use: the one in the settings, else the one that suits the terminal's background. */
export class Look {
  theme: Theme;
  readonly #env: Env;
  readonly #warn: (message: string) => void;
  readonly #onChange: (theme: Theme) => void;
  #wanted = "";
  #terminalIsDark = true;

  constructor(env: Env, warn: (message: string) => void, onChange: (theme: Theme) => void) {
    [this.#env, this.#warn, this.#onChange] = [env, warn, onChange];
    this.theme = createTheme("icode", detectColours(env));
    onChange(this.theme);
  }

  choose(name = ""): void {
    const wanted = name.toLowerCase();
    if (wanted && wanted !== this.#wanted && !isThemeName(wanted)) this.#warn(words.notices.unknownTheme(name));
    this.#wanted = wanted;
    this.#settle();
  }

  terminalIs(dark: boolean): void {
    this.#terminalIsDark = dark;
    this.#settle();
  }

  renew(): void {
    this.theme = { ...this.theme };
    this.#onChange(this.theme);
  }

  #settle(): void {
    const name = isThemeName(this.#wanted) ? this.#wanted : this.#terminalIsDark ? "icode" : "light";
    if (name === this.theme.name) return;
    this.theme = createTheme(name, detectColours(this.#env));
    this.#onChange(this.theme);
  }
}
