import type { Style, Xterm } from "./xterm.ts";

export const CSI = "\x1b[";
export const PLAIN = `${CSI}0m`;
/** The part of `fg` and `bg` that is the colour. The bits above are flags. */
export const COLOUR_BITS = 0x3ffffff;

const UNDERLINE_BIT = 0x10000000;
const [PALETTE_16, PALETTE_256, RGB] = [1, 2, 3];

/** SGR parameters for a packed colour. `base` is 30 for text, 40 for the background and 50 for the underline. */
function colour(packed: number, base: number): string {
  switch ((packed & COLOUR_BITS) >>> 24) {
    case PALETTE_16:
      return `;${base + (packed & 7) + (packed & 8 ? 60 : 0)}`;
    case PALETTE_256:
      return `;${base + 8};5;${packed & 255}`;
    case RGB:
      return `;${base + 8};2;${(packed >>> 16) & 255};${(packed >>> 8) & 255};${packed & 255}`;
    default:
      return "";
  }
}

/** The sequence that selects `style`, whatever was selected before. */
export function selectStyle(style: Style): string {
  // `isUnderline` is also true of every link, and a saved cursor keeps only the bit.
  const underline = style.fg & UNDERLINE_BIT && (style.getUnderlineStyle() || 1);
  const parameters = [
    style.isBold() && ";1",
    style.isDim() && ";2",
    style.isItalic() && ";3",
    underline && (underline === 1 || linkId(style) ? ";4" : `;4:${underline}`),
    style.isBlink() && ";5",
    style.isInverse() && ";7",
    style.isInvisible() && ";8",
    style.isStrikethrough() && ";9",
    style.isOverline() && ";53",
    colour(style.fg, 30),
    colour(style.bg, 40),
    underline && style.hasExtendedAttrs() && colour(style.extended.underlineColor, 50),
  ];
  return `${CSI}0${parameters.filter(Boolean).join("")}m`;
}

export function linkId(style: Style): number {
  return style.hasExtendedAttrs() ? style.extended.urlId : 0;
}

/** The sequence that starts a hyperlink, or with id 0 ends one. */
export function selectLink(xterm: Xterm, id: number): string {
  const link = xterm._core._oscLinkService.getLinkData(id);
  return `\x1b]8;${link?.id ? `id=${link.id}` : ""};${link?.uri ?? ""}\x07`;
}
