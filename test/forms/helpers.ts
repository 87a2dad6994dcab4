import { type App, keys } from "../support/terminal.ts";

export const F2 = "\x1bOQ";
export const F4 = "\x1bOS";
export const F6 = "\x1b[17~";
export const F10 = "\x1b[21~";
/** Unlike a lone ESC, this cannot run together with the next key. */
export const ESC = "\x1b[27u";
export const SAVE = keys.ctrl("s");
export const roomy = { cols: 120, rows: 40 };

/** Ways to act on an app that each wait for what should follow. */
export function hands(app: App) {
  const { screen } = app;
  const press = (typed: string, expected: string | RegExp) => {
    app.type(typed);
    return screen.waitFor(expected);
  };
  const click = async (text: string, expected: string | RegExp) => {
    await screen.waitFor(text);
    app.drag(screen.find(text));
    return screen.waitFor(expected);
  };
  /** Replaces the text of the field with this label. */
  const fill = async (label: string, text: string) => {
    await click(label, `› ${label}`);
    app.type(keys.end + keys.ctrl("u") + text);
    // Typing can take a fault's line away, so the next click has to aim at the screen that follows it.
    const line = text.trim();
    await screen.waitFor((shown) => shown.includes(line.slice(-10)) || shown.includes(`${"•".repeat(line.length)} `));
  };
  const close = () => press(ESC, "Ask, or describe");
  return { screen, press, click, fill, close };
}
