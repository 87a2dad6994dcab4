import { join } from "node:path";
import { digest } from "../../base/digest.ts";
import { writeAtomically } from "../../base/files.ts";
import { fileError } from "../../base/problem.ts";
import type { Item } from "../../sessions/entries/context.ts";
import { tokensOf } from "./items.ts";
import { cutToTokens, evenCap, imageTokens, messageTokens, textTokens } from "./tokens.ts";

/** Room for the pointer to the rest, and a few lines. */
export const LEAST_SQUEEZED_TOKENS = 200;

/**
 * Cuts the largest items of a kind to one size, so that `items` come to at most `tokens`, or as near as can be. The whole
 * text of each goes to a file in `folder`, which the model is pointed to.
 */
export function squeeze(items: readonly Item[], kind: "prompt" | "result", tokens: number, folder: string): Item[] {
  const sizes = items.filter((item) => item.kind === kind).map(({ message }) => messageTokens(message));
  const others = tokensOf(items.filter((item) => item.kind !== kind));
  const cap = Math.max(LEAST_SQUEEZED_TOKENS, evenCap(sizes, tokens - others));
  return items.map((item) => {
    const { message } = item;
    if (item.kind !== kind || message.role === "assistant" || messageTokens(message) <= cap) return item;
    let left = cap - Math.min(textTokens(message.text), cap / 2);
    const images = message.images?.filter((image) => {
      const fits = imageTokens(image) <= left;
      if (fits) left -= imageTokens(image);
      return fits;
    });
    const lost = (message.images?.length ?? 0) - (images?.length ?? 0);
    const text = shorten(message.text, left + Math.min(textTokens(message.text), cap / 2), folder);
    const remark = lost ? `\n[Images left out for want of room: ${lost}.]` : "";
    return { ...item, message: { ...message, text: text + remark, images } };
  });
}

function shorten(text: string, tokens: number, folder: string): string {
  if (textTokens(text) <= tokens) return text;
  const path = join(folder, `${digest(text).slice(0, 12)}.txt`);
  try {
    writeAtomically(path, text, { mode: 0o600 });
  } catch (error) {
    throw fileError(`save ${path}`, error);
  }
  const pointer = `\n[The middle is left out for want of room. The whole is in ${path}: use read_file or grep on that.]`;
  // A little less, so that it is not cut again at the same size.
  return cutToTokens(text, tokens - textTokens(pointer) - 10) + pointer;
}
