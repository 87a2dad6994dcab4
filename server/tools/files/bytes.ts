/**
 * Edits work on strings with one character for each byte. Whatever a file's encoding, the bytes that an edit does not
 * touch then come back exactly as they were.
 */
export function toBytes(text: string): string {
  return Buffer.from(text).toString("latin1");
}

export function toText(bytes: string): string {
  return Buffer.from(bytes, "latin1").toString();
}

export const BOM = toBytes("\ufeff");

export function withoutBom(bytes: string): string {
  return bytes.startsWith(BOM) ? bytes.slice(BOM.length) : bytes;
}

export type Utf16 = "utf-16le" | "utf-16be";

/** Windows saves "Unicode" text so, always with a byte order mark. That of UTF-32 starts the same way. */
export function utf16Of(start: Buffer): Utf16 | undefined {
  const mark = start.toString("latin1", 0, 4);
  return /^\xff\xfe(?!\0\0)/.test(mark) ? "utf-16le" : mark.startsWith("\xfe\xff") ? "utf-16be" : undefined;
}

/** The file's content in UTF-8, and the way back. Broken UTF-16 is left as it is, since it would not come back whole. */
export function asUtf8(file: Buffer): { bytes: Buffer; restore(bytes: Buffer): Buffer } {
  const encoding = utf16Of(file);
  const restore = (bytes: Buffer): Buffer => {
    const wide = Buffer.from(bytes.toString(), "utf16le");
    return encoding === "utf-16be" ? wide.swap16() : wide;
  };
  const bytes = encoding && Buffer.from(new TextDecoder(encoding, { ignoreBOM: true }).decode(file));
  return bytes && restore(bytes).equals(file) ? { bytes, restore } : { bytes: file, restore: (same) => same };
}
