import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Image } from "./conversation.ts";

/** An image, ready for a request. */
export interface Picture {
  mediaType: Image["mediaType"];
  base64: string;
}

/** Text with the pictures that go with it. The text is never blank. */
export interface Content {
  text: string;
  pictures: Picture[];
}

/** What decides whether an image is sent. */
export interface Sight {
  vision: boolean;
  folder: string | undefined;
  refused: ReadonlySet<string>;
}

// Services refuse blank content.
const BLANK = "(empty)";

export function dataUrl({ mediaType, base64 }: Picture): string {
  return `data:${mediaType};base64,${base64}`;
}

/** An image that cannot be sent becomes a note, so that the model knows of the gap. */
export function contentOf({ text, images = [] }: { text: string; images?: Image[] }, sight: Sight): Content {
  const loaded = images.map((image) => load(image, sight));
  const notes = loaded.flatMap((each) => (typeof each === "string" ? `[An image was left out: ${each}.]` : []));
  const pictures = loaded.filter((each) => typeof each !== "string");
  const lines = text.trim() ? [text, ...notes] : notes;
  return { text: lines.join("\n") || (pictures.length ? "(image)" : BLANK), pictures };
}

/** The picture, or why there is none. */
function load({ name, mediaType }: Image, { vision, folder, refused }: Sight): Picture | string {
  if (!vision) return "this model cannot see images";
  if (refused.has(name)) return "the model service refused it";
  const gone = "its file is gone";
  try {
    const base64 = folder && readFileSync(join(folder, name), "base64");
    return base64 ? { mediaType, base64 } : gone;
  } catch {
    return gone;
  }
}
