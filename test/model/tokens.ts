// Unlike icode's estimate, this goes by the pieces that real tokenizers split text into.
const PIECE = / ?[A-Z]?[a-z]{1,7}| ?[A-Z]{1,3}|\d{1,3}|\s{1,8}|[!-/:-@[-`{-~]{1,2}|./gs;
const ITEM_TOKENS = 4;
const UNREAD = new Set(["type", "role", "cache_control", "signature", "encrypted_content", "media_type"]);

export function countText(text: string): number {
  let count = 0;
  while (PIECE.test(text)) count++;
  return count;
}

/** The bytes of the image that a part of a message holds, in any format. */
function imageOf(part: Record<string, unknown>): Buffer | undefined {
  const { type, source, image_url } = part as { type?: string; source?: { data: string }; image_url?: unknown };
  if (type === "image" && source) return Buffer.from(source.data, "base64");
  if (!image_url || (type !== "image_url" && type !== "input_image")) return undefined;
  const url = typeof image_url === "string" ? image_url : (image_url as { url: string }).url;
  return Buffer.from(url.slice(url.indexOf(",") + 1), "base64");
}

export function imagesIn(value: unknown): Buffer[] {
  if (typeof value !== "object" || !value) return [];
  const image = imageOf(value as Record<string, unknown>);
  return image ? [image] : Object.values(value).flatMap(imagesIn);
}

function countValue(value: unknown): number {
  if (typeof value !== "object" || !value) return countText(String(value ?? ""));
  const image = imageOf(value as Record<string, unknown>);
  if (image) {
    const isPng = image.length > 24 && image.toString("latin1", 1, 4) === "PNG";
    return Math.min(1600, isPng ? Math.ceil((image.readUInt32BE(16) * image.readUInt32BE(20)) / 750) : 1600);
  }
  return Object.entries(value).reduce((sum, [key, each]) => sum + (UNREAD.has(key) ? 0 : countValue(each)), 0);
}

export function countItem(item: unknown): number {
  return ITEM_TOKENS + countValue(item);
}
