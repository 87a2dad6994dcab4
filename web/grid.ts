/**
 * Sizes the grid by the same measurement as xterm.js, but without it: the first script reports a size before
 * xterm.js has arrived, and a viewer has to know its own size while it is showing someone else's.
 */
import type { Size } from "../shared/protocol.ts";

export const FONT_FAMILY =
  '"JetBrains Mono", ui-monospace, "SF Mono", Menlo, "Cascadia Mono", Consolas, "DejaVu Sans Mono", "Liberation Mono", monospace';

/** Cell widths in CSS pixels. They give fonts of about 14, 12 and 9 pixels. */
const CELL_WIDTH = { desktop: 8.5, phone: 7.4, smallest: 5.4 };
const PHONE_WIDTH = 600;
export const TEXT_STEPS = { least: -2, most: 8 };

interface Font {
  fontSize: number;
  cellWidth: number;
  cellHeight: number;
}

const context = document.createElement("canvas").getContext("2d");

function measure(fontSize: number): TextMetrics {
  if (!context) throw new Error("This browser cannot measure text.");
  context.font = `${fontSize}px ${FONT_FAMILY}`;
  return context.measureText("W");
}

/** The WebGL renderer rounds cells down to whole device pixels. With a font that fills them, both renderers agree. */
function fontFor(devicePixels: number): Font {
  // Rounded up, and a hundredth more: a hair too narrow would lose a whole pixel.
  const fontSize = Math.ceil((100 * devicePixels) / devicePixelRatio / (measure(1000).width / 1000) + 1) / 100;
  const { width, fontBoundingBoxAscent, fontBoundingBoxDescent } = measure(fontSize);
  const cellHeight = Math.ceil((fontBoundingBoxAscent + fontBoundingBoxDescent) * devicePixelRatio) / devicePixelRatio;
  return { fontSize, cellWidth: width, cellHeight };
}

/** How many pixels wider than usual this person likes a cell. It lives on the page, which both of its scripts share. */
export function textStep(): number {
  return Math.min(TEXT_STEPS.most, Math.max(TEXT_STEPS.least, Number(document.documentElement.dataset.textStep) || 0));
}

function cellPixels(width: number): number {
  return Math.round((width + textStep()) * devicePixelRatio);
}

function usualCellPixels(area: HTMLElement): number {
  return cellPixels(area.offsetWidth < PHONE_WIDTH ? CELL_WIDTH.phone : CELL_WIDTH.desktop);
}

function capacity(area: HTMLElement, font: Font): Size {
  return { cols: Math.floor(area.offsetWidth / font.cellWidth), rows: Math.floor(area.offsetHeight / font.cellHeight) };
}

export function usualFontSize(area: HTMLElement): number {
  return fontFor(usualCellPixels(area)).fontSize;
}

/** The grid that fills `area` at the usual font size. */
export function gridFor(area: HTMLElement): Size {
  return capacity(area, fontFor(usualCellPixels(area)));
}

/** The largest font, up to the usual one, that shows all of `size` in `area`; or else the smallest readable one. */
export function shrinkToFit(area: HTMLElement, size: Size): { fontSize: number; fits: boolean } {
  for (let pixels = usualCellPixels(area); ; pixels--) {
    const font = fontFor(pixels);
    const { cols, rows } = capacity(area, font);
    const fits = cols >= size.cols && rows >= size.rows;
    if (fits || pixels <= cellPixels(CELL_WIDTH.smallest)) return { fontSize: font.fontSize, fits };
  }
}
