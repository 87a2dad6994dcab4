import { createRequire } from "node:module";
import serialize from "@xterm/addon-serialize";
import { launchChromium } from "./chromium.ts";
import type { Screen } from "./screen.ts";

const { resolve } = createRequire(import.meta.url);
const scripts = ["@xterm/xterm", "@xterm/addon-unicode-graphemes", "@xterm/addon-webgl"];

/** Draws the screen as it is now into a PNG, with xterm.js in Chromium. For looking at, not for comparing. */
export async function screenshot({ screen }: { screen: Screen }, path: string): Promise<void> {
  const serializer = new serialize.SerializeAddon();
  screen.xterm.loadAddon(serializer);
  // The addon would let the current pen's style run on into the first cells of the alternate screen.
  const content = serializer.serialize({ scrollback: 0, excludeModes: true }).replace("\x1b[?1049h", "\x1b[0m$&");
  serializer.dispose();
  const { background, foreground, xterm } = screen;
  const options = {
    cols: xterm.cols,
    rows: xterm.rows,
    theme: { background, foreground },
    fontFamily: '"DejaVu Sans Mono", Menlo, monospace',
    fontSize: 14,
    allowProposedApi: true,
  };

  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    await page.setContent(`<main style="display: inline-block; padding: 8px; background: ${background}"></main>`);
    await page.addStyleTag({ path: resolve("@xterm/xterm/css/xterm.css") });
    for (const script of scripts) await page.addScriptTag({ path: resolve(script) });
    // The WebGL renderer is the one that joins box-drawing characters up.
    await page.evaluate(`new Promise((done) => {
      const terminal = new Terminal(${JSON.stringify(options)});
      terminal.loadAddon(new UnicodeGraphemesAddon.UnicodeGraphemesAddon());
      terminal.open(document.querySelector("main"));
      terminal.loadAddon(new WebglAddon.WebglAddon(true));
      terminal.write(${JSON.stringify(content)}, () => requestAnimationFrame(() => requestAnimationFrame(done)));
    })`);
    await page.locator("main").screenshot({ path });
  } finally {
    await browser.close();
  }
}
