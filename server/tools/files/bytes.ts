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
