import { randomInt } from "node:crypto";
import * as z from "zod/mini";

export const VERSION = 1;
export const MAX_NAME_LENGTH = 24;
export const MAX_TRAIT = 10;
const SPECIES = ["cat", "fox", "frog", "owl", "ghost", "axolotl"] as const;
export const TRAITS = ["curiosity", "patience", "mischief"] as const;
/** Each with its chance in a hundred. */
const RARITY_ODDS = { common: 55, uncommon: 25, rare: 13, epic: 5, legendary: 2 };
export const RARITIES = Object.keys(RARITY_ODDS) as (keyof typeof RARITY_ODDS)[];
const SHINY_ONE_IN = 20;
const NAMES = "Mochi Pip Biscuit Tofu Pixel Noodle Clover Pebble Miso Juniper Waffle Sprout".split(" ");
/** Level n takes this many points times (n - 1) squared. A finished turn and a pat are one each. */
const LEVEL_POINTS = 5;

export function isName(text: string): boolean {
  return text !== "" && text.length <= 2 * MAX_NAME_LENGTH && [...text].length <= MAX_NAME_LENGTH;
}

const count = z.int().check(z.gte(0));
const trait = count.check(z.lte(MAX_TRAIT));

export const petSchema = z.looseObject({
  version: z.literal(VERSION),
  species: z.enum(SPECIES),
  name: z.string().check(z.refine(isName)),
  level: z.int().check(z.gte(1)),
  rarity: z.enum(RARITIES),
  shiny: z.boolean(),
  traits: z.record(z.enum(TRAITS), trait),
  pets: count,
  turns: count,
  muted: z.boolean(),
});

export type Pet = z.infer<typeof petSchema>;

function anyOf<Item>(items: readonly Item[]): Item {
  return items[randomInt(items.length)] as Item;
}

export function newPet(): Pet {
  const rarity = anyOf(RARITIES.flatMap((each) => Array<typeof each>(RARITY_ODDS[each]).fill(each)));
  const roll = (): number => randomInt(1 + RARITIES.indexOf(rarity), MAX_TRAIT + 1);
  return {
    version: VERSION,
    species: anyOf(SPECIES),
    name: anyOf(NAMES),
    level: 1,
    rarity,
    shiny: randomInt(SHINY_ONE_IN) === 0,
    traits: { curiosity: roll(), patience: roll(), mischief: roll() },
    pets: 0,
    turns: 0,
    muted: false,
  };
}

/** The pet after one more pat or finished turn. */
export function grown(pet: Pet, by: "pets" | "turns"): Pet {
  const level = 1 + Math.floor(Math.sqrt((pet.pets + pet.turns + 1) / LEVEL_POINTS));
  return { ...pet, [by]: pet[by] + 1, level: Math.max(pet.level, level) };
}
