import { encode } from "uqr";

// Fixed colours, because a scanner wants dark on light whatever the terminal's theme.
const BLACK_ON_WHITE = "\x1b[38;5;16;48;5;231m";

/** Two rows of modules to a line of text. */
export function drawQr(text: string): string {
  const { data } = encode(text, { border: 2 });
  let drawing = "";
  for (let y = 0; y < data.length; y += 2) {
    const cells = data[y]?.map((top, x) => " ▄▀█"[2 * Number(top) + Number(data[y + 1]?.[x] ?? false)]);
    drawing += `${BLACK_ON_WHITE}${cells?.join("")}\x1b[0m\n`;
  }
  return drawing;
}
