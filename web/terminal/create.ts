import { UnicodeGraphemesAddon } from "@xterm/addon-unicode-graphemes";
import { type ITheme, Terminal } from "@xterm/xterm";
import { type Colours, SCROLLBACK_LINES } from "../../shared/protocol.ts";
import { FONT_FAMILY, usualFontSize } from "../grid.ts";

/** The server answers queries and removes them. Should one get through, a second answer would arrive as typed text. */
function ignoreQueries({ parser }: Terminal): void {
  for (const prefix of [undefined, "?", ">"]) {
    for (const id of [{ final: "c" }, { final: "n" }, { intermediates: "$", final: "p" }]) {
      parser.registerCsiHandler({ prefix, ...id }, () => true);
    }
  }
  parser.registerDcsHandler({ intermediates: "$", final: "q" }, () => true);
  for (const colour of [4, 10, 11, 12]) parser.registerOscHandler(colour, (data) => data.includes("?"));
}

/** A shell's colours are the TUI's, in place of xterm's, several of which cannot be read on these backgrounds. */
const PALETTES = {
  dark: { red: "#f48b87", green: "#8fd18a", yellow: "#ecc174", blue: "#86b4f5", magenta: "#cfa6f0", cyan: "#62d0c0" },
  light: { red: "#b9302e", green: "#26722e", yellow: "#8f5a00", blue: "#235fb8", magenta: "#8043b3", cyan: "#0a7268" },
};

export function terminalTheme({ dark, background, foreground, cursor = foreground }: Colours): ITheme {
  const palette = PALETTES[dark ? "dark" : "light"];
  const { red, green, yellow, blue, magenta, cyan } = palette;
  return {
    ...palette,
    brightRed: red,
    brightGreen: green,
    brightYellow: yellow,
    brightBlue: blue,
    brightMagenta: magenta,
    brightCyan: cyan,
    brightBlack: "#737f8d",
    background,
    foreground,
    cursor,
    cursorAccent: background,
    selectionBackground: dark ? "#86b4f550" : "#235fb840",
  };
}

export function createTerminal(parent: HTMLElement, frame: HTMLElement): Terminal {
  const terminal = new Terminal({
    allowProposedApi: true,
    fontFamily: FONT_FAMILY,
    fontSize: usualFontSize(frame),
    scrollback: SCROLLBACK_LINES,
    theme: { background: "#00000000" },
    cursorStyle: "bar",
    cursorInactiveStyle: "none",
    rescaleOverlappingGlyphs: true,
    macOptionClickForcesSelection: true,
    // This would type arrow keys into whatever dialog is open.
    altClickMovesCursor: false,
  });
  terminal.loadAddon(new UnicodeGraphemesAddon());
  ignoreQueries(terminal);
  terminal.open(parent);
  return terminal;
}

/** WebGL that is emulated in software takes the processor from everything else. */
function hasGraphicsCard(): boolean {
  const gl = document.createElement("canvas").getContext("webgl2");
  const info = gl?.getExtension("WEBGL_debug_renderer_info");
  const renderer = String(info && gl?.getParameter(info.UNMASKED_RENDERER_WEBGL));
  gl?.getExtension("WEBGL_lose_context")?.loseContext();
  return gl !== null && !/swiftshader|llvmpipe|software|basic render/i.test(renderer);
}

/** Moves to the WebGL renderer, which is faster and draws box lines itself. Without it the DOM renderer carries on. */
export async function accelerate(terminal: Terminal): Promise<void> {
  if (!hasGraphicsCard()) return;
  try {
    const { WebglAddon } = await import("@xterm/addon-webgl");
    const webgl = new WebglAddon();
    terminal.loadAddon(webgl);
    // The addon would leave the screen blank for three seconds, in the hope that the context returns.
    terminal.element?.addEventListener("webglcontextlost", () => webgl.dispose(), { capture: true, once: true });
  } catch {
    // The download or the driver failed.
  }
}
