// xterm's serialize addon is not used: it turns bold off after dim text, tints the alternate screen with the pen, and
// leaves out links, margins, the saved cursor, the mouse encoding and whether the cursor is hidden.
import { paintBuffer, paintCells } from "./paint.ts";
import { CSI, linkId, PLAIN, selectLink, selectStyle } from "./style.ts";
import type { BufferState, Cell, Charset, Xterm } from "./xterm.ts";

const MOUSE_TRACKING = { none: 0, x10: 9, vt200: 1000, drag: 1002, any: 1003 };
const MOUSE_ENCODINGS: Record<string, number> = { SGR: 1006, SGR_PIXELS: 1016 };
const STEADY_CURSORS: Record<string, number> = { block: 2, underline: 4, bar: 6 };
const TAB_WIDTH = 8;

/**
 * Output that brings a freshly reset terminal of the same size to the state of `xterm`, in one frame. A confined
 * one leaves out the text of the normal screen and its scrollback.
 */
export function snapshot(xterm: Xterm, part: "whole" | "confined"): string {
  const { buffers, _inputHandler } = xterm._core;
  const pen = _inputHandler._curAttrData;
  return [
    `${CSI}?2026h${CSI}20l`,
    part === "whole" ? paintBuffer(xterm, xterm.buffer.normal) : `${CSI}?7l`,
    bufferState(xterm, buffers.normal),
    // The alternate screen keeps its saved cursor while it is not shown.
    `${CSI}?47h${CSI}H`,
    paintBuffer(xterm, xterm.buffer.alternate),
    bufferState(xterm, buffers.alt),
    buffers.active === buffers.alt ? "" : `${CSI}?47l`,
    cursor(xterm),
    modes(xterm),
    selectStyle(pen),
    linkId(pen) ? selectLink(xterm, linkId(pen)) : "",
  ].join("");
}

function moveTo(x: number, y: number): string {
  return `${CSI}${Math.max(y, 0) + 1};${x + 1}H`;
}

/** Line drawing is the one character set besides ASCII that programs still select. */
function selectCharset(slot: "(" | ")", charset: Charset): string {
  return `\x1b${slot}${charset?.q === "─" ? "0" : "B"}`;
}

/** Tab stops, the saved cursor and the scrolling margins. */
function bufferState(xterm: Xterm, state: BufferState): string {
  const columns = Array.from({ length: xterm.cols }, (_, x) => x);
  const tabs = columns
    .filter((x) => Boolean(state.tabs[x]) !== (x % TAB_WIDTH === 0))
    .map((x) => moveTo(x, 0) + (state.tabs[x] ? "\x1bH" : `${CSI}g`));
  return [
    ...tabs,
    moveTo(state.savedX, state.savedY - state.ybase),
    selectStyle(state.savedCurAttrData),
    selectCharset("(", state.savedCharset),
    `\x1b7${PLAIN}\x1b(B`,
    `${CSI}${state.scrollTop + 1};${state.scrollBottom + 1}r`,
  ].join("");
}

function cursor(xterm: Xterm): string {
  const { x, y, ybase, scrollTop } = xterm._core.buffers.active;
  const { originMode } = xterm.modes;
  const place = (column: number): string =>
    originMode ? `${CSI}?6h${moveTo(column, y - scrollTop)}` : moveTo(column, y);
  const line = xterm.buffer.active.getLine(ybase + y);
  if (x < xterm.cols || !line) return place(x);
  // The cursor is past the last column, waiting to wrap. Only printing that column again takes it there.
  const start = xterm.cols - (line.getCell(xterm.cols - 2)?.getWidth() === 2 ? 2 : 1);
  const cell = line.getCell(start) as Cell;
  return place(start) + (cell.getChars() ? paintCells(xterm, line, start, cell) : `${selectStyle(cell)} `);
}

function modes({ modes, options, _core }: Xterm): string {
  const { glevel, _charsets } = _core._charsetService;
  const { cursorStyle = "", cursorBlink } = _core.coreService.decPrivateModes;
  const shape = STEADY_CURSORS[cursorStyle];
  const enabled = [
    modes.applicationCursorKeysMode && 1,
    modes.wraparoundMode && 7,
    options.cursorBlink && 12,
    modes.reverseWraparoundMode && 45,
    modes.applicationKeypadMode && 66,
    MOUSE_TRACKING[modes.mouseTrackingMode],
    modes.sendFocusMode && 1004,
    MOUSE_ENCODINGS[_core.coreMouseService.activeEncoding],
    modes.bracketedPasteMode && 2004,
  ];
  return [
    ...enabled.map((mode) => (mode ? `${CSI}?${mode}h` : "")),
    // Stated either way, because resetting xterm leaves this as it was.
    `${CSI}?25${_core.coreService.isCursorHidden ? "l" : "h"}`,
    shape ? `${CSI}${shape - (cursorBlink ? 1 : 0)} q` : "",
    modes.insertMode ? `${CSI}4h` : "",
    options.convertEol ? `${CSI}20h` : "",
    selectCharset("(", _charsets[0]),
    selectCharset(")", _charsets[1]),
    glevel === 1 ? "\x0e" : "",
    modes.synchronizedOutputMode ? "" : `${CSI}?2026l`,
  ].join("");
}
