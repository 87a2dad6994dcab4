import { HUGE_CHARS, pauses } from "./paced.ts";

/** JSON as bytes, made between keys. A huge text is taken a slice at a time. */
export async function encodePaced(value: unknown): Promise<Buffer[]> {
  const [texts, mark, pause] = [[] as string[], `huge-${Math.random()}`, pauses()];
  const isHuge = (each: unknown): each is string => typeof each === "string" && each.length > HUGE_CHARS;
  const outline = JSON.stringify(value, (_, each) => (isHuge(each) && texts.push(each) ? mark : each));
  const pieces: Buffer[] = [];
  for (const [index, around] of outline.split(mark).entries()) {
    pieces.push(Buffer.from(around));
    const text = texts[index] ?? "";
    for (let at = 0; at < text.length; at += HUGE_CHARS) {
      await pause();
      pieces.push(Buffer.from(JSON.stringify(text.slice(at, at + HUGE_CHARS))).subarray(1, -1));
    }
  }
  return pieces;
}
