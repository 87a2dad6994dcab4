import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PhotonImage, resize, SamplingFilter } from "@silvia-odwyer/photon-node";
import { imageSize } from "image-size";
import { digest } from "../../base/digest.ts";
import { writeAtomically } from "../../base/files.ts";
import { fileError, IcodeError } from "../../base/problem.ts";
import type { Image } from "../../models/conversation.ts";
import { type ImageFormat, imageFormat } from "../files/formats.ts";
import type { Jobs } from "./jobs.ts";

// Services refuse longer sides once a request holds many images, and scale to about this anyway.
const MAX_SIDE = 2000;
// Takes in a 64-megapixel phone. A file that claims more is refused before any of it is decoded.
const MAX_MEGAPIXELS = 70;
const JPEG_QUALITY = 85;
const SHRINK = 0.75;

interface Encoded {
  bytes: Uint8Array;
  format: ImageFormat;
  width: number;
  height: number;
}

/** Decodes the image to check it, makes it upright and small enough, and saves it under a name from its content. */
export function prepareImage({ path, name, maxBytes, folder }: Jobs["image"]["input"]): Image {
  const original = readFileSync(path);
  const originalFormat = imageFormat(original);
  if (!originalFormat) {
    throw new IcodeError("not_an_image", `${name} is not a PNG, JPEG, GIF or WebP image. Convert it to one first.`);
  }
  const { orientation = 1, ...size } = imageSize(original);
  if (size.width * size.height > MAX_MEGAPIXELS * 1e6) {
    const cause = `${name} has ${size.width}×${size.height} pixels, over the limit of ${MAX_MEGAPIXELS} million.`;
    throw new IcodeError("too_large", `${cause} Scale it down first.`);
  }
  const image = PhotonImage.new_from_byteslice(original);
  const fits = original.length <= maxBytes && Math.max(size.width, size.height) <= MAX_SIDE;
  // Some services refuse a GIF that moves.
  const { bytes, format, width, height } =
    fits && orientation === 1 && originalFormat !== "gif"
      ? { bytes: original, format: originalFormat, ...size }
      : fit(image, orientation, maxBytes, originalFormat !== "jpeg");
  const file = `${digest(bytes).slice(0, 16)}.${format}`;
  try {
    writeAtomically(join(folder, file), bytes, { mode: 0o600 });
  } catch (error) {
    throw fileError(`keep a copy of ${name}`, error);
  }
  return { name: file, mediaType: `image/${format}`, width, height };
}

/** `sharp` is for a screenshot or a drawing, whose text PNG keeps crisp. */
function fit(source: PhotonImage, orientation: number, maxBytes: number, sharp: boolean): Encoded {
  let image = upright(scaled(source, MAX_SIDE), orientation);
  for (;;) {
    const size = { width: image.get_width(), height: image.get_height() };
    const png = sharp ? image.get_bytes() : undefined;
    if (png && png.length <= maxBytes) return { bytes: png, format: "png", ...size };
    const jpeg = onWhite(image).get_bytes_jpeg(JPEG_QUALITY);
    if (jpeg.length <= maxBytes) return { bytes: jpeg, format: "jpeg", ...size };
    image = scaled(image, Math.max(size.width, size.height) * SHRINK);
  }
}

function scaled(image: PhotonImage, longestSide: number): PhotonImage {
  const [width, height] = [image.get_width(), image.get_height()];
  const scale = longestSide / Math.max(width, height);
  const side = (pixels: number): number => Math.max(1, Math.round(pixels * scale));
  return scale >= 1 ? image : resize(image, side(width), side(height), SamplingFilter.Triangle);
}

/** Applies an EXIF orientation, which says how the camera was held. The library's own rotation resamples. */
function upright(image: PhotonImage, orientation: number): PhotonImage {
  if (orientation < 2 || orientation > 8) return image;
  const [width, height] = [image.get_width(), image.get_height()];
  const [mirrorX, mirrorY] = [[2, 3, 7, 8].includes(orientation), [3, 4, 6, 7].includes(orientation)];
  const transposed = orientation > 4;
  const from = new Uint32Array(image.get_raw_pixels().buffer);
  const to = new Uint32Array(from.length);
  from.forEach((pixel, index) => {
    const [column, row] = [index % width, Math.floor(index / width)];
    const [x, y] = [mirrorX ? width - 1 - column : column, mirrorY ? height - 1 - row : row];
    to[transposed ? x * height + y : y * width + x] = pixel;
  });
  return new PhotonImage(new Uint8Array(to.buffer), transposed ? height : width, transposed ? width : height);
}

/** JPEG has no transparency, and dark text on a clear ground would become black on black. */
function onWhite(image: PhotonImage): PhotonImage {
  const pixels = image.get_raw_pixels();
  for (let at = 0; at < pixels.length; at += 4) {
    const alpha = pixels[at + 3] ?? 255;
    if (alpha === 255) continue;
    for (let i = at; i < at + 3; i++) pixels[i] = 255 - ((255 - (pixels[i] ?? 0)) * alpha) / 255;
    pixels[at + 3] = 255;
  }
  return new PhotonImage(pixels, image.get_width(), image.get_height());
}

/** `channels` is 1 for grey, 3 for RGB and 4 for RGBA. */
export function encodePng(raw: { data: ArrayLike<number>; width: number; height: number; channels: number }): Buffer {
  const { data, width, height, channels } = raw;
  const pixels = new Uint8Array(width * height * 4).map((_, at) => {
    const channel = channels === 1 && at % 4 < 3 ? 0 : at % 4;
    return channel < channels ? (data[(at >> 2) * channels + channel] ?? 0) : 255;
  });
  const image = new PhotonImage(pixels, width, height);
  const png = Buffer.from(image.get_bytes());
  image.free();
  return png;
}
