/** A file's content in the form that edits work on, and the way back. */
export interface Plain {
  bytes: Buffer;
  restore(bytes: Buffer): Buffer;
}

/** Windows saves "Unicode" text so, always with a byte order mark. That of UTF-32 starts the same way. */
export function utf16Of(start: Buffer): "utf-16le" | "utf-16be" | undefined {
  const mark = start.toString("latin1", 0, 4);
  return /^\xff\xfe(?!\0\0)/.test(mark) ? "utf-16le" : mark.startsWith("\xfe\xff") ? "utf-16be" : undefined;
}

/** Whether CR alone ends the lines, as in some spreadsheets' exports. One at the very end may be half of a CRLF. */
export function breaksAtCr(start: Buffer): boolean {
  return !start.includes(0x0a) && start.subarray(0, -1).includes(0x0d);
}

/** Undoes UTF-16, and lines that end in CR alone. */
export function plainForm(file: Buffer): Plain {
  const plain = asUtf8(file);
  if (!breaksAtCr(plain.bytes)) return plain;
  const ending = (bytes: Buffer, end: string): Buffer =>
    Buffer.from(bytes.toString("latin1").replace(/\r\n?|\n/g, end), "latin1");
  return { bytes: ending(plain.bytes, "\n"), restore: (bytes) => plain.restore(ending(bytes, "\r")) };
}

/** Broken UTF-16 is left as it is, since it would not come back whole. */
function asUtf8(file: Buffer): Plain {
  const encoding = utf16Of(file);
  const restore = (bytes: Buffer): Buffer => {
    const wide = Buffer.from(bytes.toString(), "utf16le");
    return encoding === "utf-16be" ? wide.swap16() : wide;
  };
  const bytes = encoding && Buffer.from(new TextDecoder(encoding, { ignoreBOM: true }).decode(file));
  return bytes && restore(bytes).equals(file) ? { bytes, restore } : { bytes: file, restore: (same) => same };
}
