import headless, { type IBufferCell, type Terminal } from "@xterm/headless";
import { SCROLLBACK_LINES, type Size } from "../../../shared/protocol.ts";

/** A cell's style, or the pen's, as xterm packs it. */
export interface Style extends Omit<IBufferCell, "getChars" | "getCode" | "getWidth"> {
  fg: number;
  bg: number;
  extended: { ext: number; urlId: number; underlineColor: number };
  hasExtendedAttrs(): number;
  getUnderlineStyle(): number;
}

export type Cell = IBufferCell & Style;
export type Charset = Record<string, string | undefined> | undefined;

export interface BufferState {
  x: number;
  y: number;
  ybase: number;
  scrollTop: number;
  scrollBottom: number;
  tabs: Record<number, boolean | undefined>;
  savedX: number;
  savedY: number;
  savedCurAttrData: Style;
  savedCharset: Charset;
  lines: { length: number; get(y: number): { resize(cols: number, fill: unknown): void } | undefined };
  getNullCell(): unknown;
}

/** With the state that xterm keeps out of its public API. The screen's property test fails if any of it moves. */
export interface Xterm extends Terminal {
  _core: {
    buffers: { normal: BufferState; alt: BufferState; active: BufferState };
    coreService: { isCursorHidden: boolean; decPrivateModes: { cursorStyle?: string; cursorBlink?: boolean } };
    coreMouseService: { activeEncoding: string };
    _charsetService: { glevel: number; _charsets: Charset[] };
    _oscLinkService: { getLinkData(id: number): { id?: string; uri: string } | undefined };
    _inputHandler: { _curAttrData: Style; parse(text: string): void; _parser: { reset(): void } };
  };
}

/** Applies output at once, where `write` would queue behind a timer. */
export function parseNow({ _core: { _inputHandler: handler } }: Xterm, output: string): void {
  try {
    handler.parse(output);
  } catch {
    // xterm throws on a few sequences, such as erasing upwards from the very last cell. The screen must outlive that.
    handler._parser.reset();
  }
}

export type CreateXterm = (size: Size) => Xterm;

/** Loads what is needed to make headless terminals that measure text as the page does. */
export async function loadXterm(): Promise<CreateXterm> {
  // The addon reads its table from the start of a Buffer's backing store. In a pooled Buffer that is other data,
  // and emoji then get the wrong width.
  const { poolSize } = Buffer;
  Buffer.poolSize = 0;
  const { UnicodeGraphemesAddon } = await import("@xterm/addon-unicode-graphemes");
  Buffer.poolSize = poolSize;
  return (size: Size): Xterm => {
    const xterm = new headless.Terminal({
      ...size,
      scrollback: SCROLLBACK_LINES,
      allowProposedApi: true,
      logLevel: "off",
      windowOptions: { getWinSizeChars: true },
    });
    xterm.loadAddon(new UnicodeGraphemesAddon());
    return xterm as Xterm;
  };
}
