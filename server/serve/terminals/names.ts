import { printableLine } from "../../base/printable.ts";

const MAX_NAME_LENGTH = 40;
// Digits, and Cyrillic and Greek letters, that pass for the Latin ones below them.
const [LOOK_ALIKES, LATIN] = ["013iаеіјокрсѕухԝոгмнтвαεικνορτυω", "olelaeljokpcsyxwnrmhtbaelknoptuw"];

/** A name that someone chose, as one short line with nothing invisible in it. It may be empty. */
export function cleanName(text: string): string {
  const line = printableLine(text.slice(0, 8 * MAX_NAME_LENGTH))
    .replace(/[\p{Cf}\p{Default_Ignorable_Code_Point}\u2800]/gu, "")
    .replace(/(\p{M}{2})\p{M}+/gu, "$1")
    .replace(/\s+/g, " ");
  return [...line.trim()].slice(0, MAX_NAME_LENGTH).join("").trimEnd().toWellFormed();
}

/** A guest's name as others see it: marked, if it could be taken for one of the owner's. */
export function guestName(name: string, ownerNames: string[]): string {
  const readings = [name, ...name.split(/[\s\p{P}]/u)].map(skeleton).filter(Boolean);
  const poses = ["owner", ...ownerNames].some((owner) => owner === name || readings.includes(skeleton(owner)));
  return poses ? `Guest “${name}”` : name;
}

function skeleton(name: string): string {
  const letters =
    name
      .normalize("NFKD")
      .toLowerCase()
      .match(/[\p{L}\p{N}\p{So}]/gu) ?? [];
  return letters.map((letter) => LATIN[LOOK_ALIKES.indexOf(letter)] ?? letter).join("");
}
