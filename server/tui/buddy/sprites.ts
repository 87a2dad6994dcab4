import type { Hex } from "../theme.ts";
import type { Pet } from "./pet.ts";

/** Body, shade, light and accent, in tones that show on a dark theme and on a light one. */
type Coat = [b: Hex, s: Hex, l: Hex, a: Hex];

interface Sprite {
  /**
   * The left half, which is mirrored. The letters of a coat, and: `c` a cheek, `k` the mouth, `E` and `e` the upper and
   * lower pixel of an eye.
   */
  half: string;
  coat: Coat;
  shiny: Coat;
}

export const sprites: Record<Pet["species"], Sprite> = {
  cat: {
    half: `
      ..s.....
      ..sa....
      ..sab...
      ..bbbbbs
      .bbbbbbb
      .bbbEbbb
      sbbbebbb
      .bccbbla
      ..bbblll
      ....bbbb
      ...sbbll
      ...llsbb`,
    coat: ["#9aa7bd", "#6f7d96", "#e3e6ee", "#f08fa8"],
    shiny: ["#efc050", "#c48f28", "#fbeab8", "#f08fa8"],
  },
  fox: {
    half: `
      .s......
      .sb.....
      .sab....
      .sabbbbb
      .bbbbbbb
      bbbbEbbb
      lbbbebbb
      .lcllbbb
      ..lllllk
      ....bbll
      ...bbbbl
      ...ssbbb`,
    coat: ["#f08a3c", "#a8532a", "#fbe3c4", "#f7b98c"],
    shiny: ["#8fc4ee", "#5683b8", "#e2f0fb", "#c3def5"],
  },
  frog: {
    half: `
      ........
      ..bbb...
      .blElb..
      .blelbbb
      .bbbbbbb
      bcbkbbbb
      bbbbkkkk
      .bbbbbbb
      ..bbblll
      .sbbllll
      ssbbllll
      .aaa.aa.`,
    coat: ["#74c365", "#4a9450", "#e4f3c2", "#4a9450"],
    shiny: ["#56b6e8", "#3a7fc0", "#d8f1fb", "#f2c14e"],
  },
  owl: {
    half: `
      ..s.....
      ..sbbbbb
      ..bllbbb
      .blllllb
      .bllEllb
      .bllella
      .bblllba
      ssbbbbbb
      ssbbblbl
      ssbblblb
      .sbbbbbb
      ....aa..`,
    coat: ["#b0835a", "#7d583c", "#f3e3c3", "#f2b134"],
    shiny: ["#b9c3d6", "#8490ab", "#f1f3f9", "#f2b134"],
  },
  ghost: {
    half: `
      .....bbb
      ...bbbbb
      ..bllbbb
      ..blbbbb
      ..bbbEbb
      b.bbbebb
      bbbccbbb
      .bbbbbbk
      ..bbbbbb
      ..sbbbbb
      ..ssbssb
      ..s..s..`,
    coat: ["#c2b5f2", "#9585d8", "#ebe5fd", "#9585d8"],
    shiny: ["#8fe3c4", "#55b898", "#dcf9ee", "#55b898"],
  },
  axolotl: {
    half: `
      .a......
      ..a.bbbb
      a..bbbbb
      .abbbbbb
      ..bbEbbb
      aabbebbb
      ..ccbbbb
      .a.bbbba
      ....bbbb
      ...sbbll
      .....bll
      ....ssbb`,
    coat: ["#f7b2c6", "#dd8aa6", "#fde3ea", "#e8608f"],
    shiny: ["#f5d76e", "#d1a93a", "#fcf2c8", "#f08a3c"],
  },
};
