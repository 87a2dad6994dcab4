import type { Row } from "../screen/frame.ts";
import { clip, widthOf } from "../screen/width.ts";
import type { Theme } from "../theme.ts";
import { gap, paragraph, span, spread } from "../views/pieces.ts";
import { buddy } from "../words/buddy.ts";
import { MAX_TRAIT, type Pet, RARITIES, TRAITS } from "./pet.ts";
import { type Eyes, PICTURE_CELLS, picture } from "./picture.ts";

const RARITY_ROLES = ["muted", "success", "secondary", "accent", "warning"] as const;
const BAR_CELLS = 5;
const SPEECH_ROWS = 2;

/** How the pet is taking things just now. */
export interface Mood {
  eyes: Eyes;
  says?: string;
}

/** The pet's picture, with its particulars beside it and its last words underneath. */
export function card(pet: Pet, { eyes, says }: Mood, width: number, theme: Theme): Row[] {
  const { fg, bold } = theme;
  const room = width - PICTURE_CELLS - 2;
  const stars = RARITIES.indexOf(pet.rarity);
  const column = Math.max(...TRAITS.map((trait) => widthOf(buddy.traits[trait]))) + 1;
  const traits = TRAITS.map((trait) => {
    const filled = Math.ceil((pet.traits[trait] * BAR_CELLS) / MAX_TRAIT);
    const bar = [span("●".repeat(filled), fg.primary), span("○".repeat(BAR_CELLS - filled), fg.faint)];
    return [...spread([span(buddy.traits[trait], fg.muted)], [], column), ...bar];
  });
  const facts = [
    [span(clip(buddy.kind(buddy.species[pet.species], pet.shiny), room))],
    [span(clip(`${"★".repeat(stars + 1)} ${buddy.rarities[pet.rarity]}`, room), fg[RARITY_ROLES[stars] ?? "muted"])],
    ...traits,
    [span(clip(`♥ ${pet.pets}${pet.muted ? ` · ${buddy.isMuted}` : ""}`, room), fg.faint)],
  ];
  const level = span(`  ${buddy.level(pet.level)}`, fg.muted);
  const speech = says ? paragraph(says, Math.max(1, width - 2), theme.italic) : [];
  return [
    [span(clip(pet.name, width - level.width), fg.primary, bold), level],
    [],
    ...picture(pet, eyes, theme).map((row, y) => [...row, gap(2), ...(facts[y] ?? [])]),
    [],
    ...speech.map((row, y) => [y === 0 ? span("╰ ", fg.faint) : gap(2), ...row]),
    // Room is kept for a remark, so that what lies below stays under the mouse.
    ...Array.from({ length: SPEECH_ROWS - speech.length }, () => []),
  ];
}
