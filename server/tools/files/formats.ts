export type ImageFormat = "png" | "jpeg" | "gif" | "webp";

export const MAX_IMAGE_MIB = 32;
export const MAX_DOCUMENT_MIB = 100;

const SIGNATURES: [ImageFormat, RegExp][] = [
  ["png", /^\x89PNG\r\n\x1a\n/],
  ["jpeg", /^\xff\xd8\xff/],
  ["gif", /^GIF8[79]a/],
  ["webp", /^RIFF.{4}WEBP/s],
];

/** By a file's first bytes, since its name may say anything. */
export function imageFormat(start: Buffer): ImageFormat | undefined {
  const text = start.toString("latin1", 0, 12);
  return SIGNATURES.find(([, signature]) => signature.test(text))?.[0];
}
