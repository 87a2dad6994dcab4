import { randomBytes } from "node:crypto";
import { readFileSync, statSync, truncateSync } from "node:fs";
import { PhotonImage } from "@silvia-odwyer/photon-node";
import { expect, test } from "vitest";
import { drive } from "../agent/harness.ts";
import { calls, says } from "../model/index.ts";
import { sandbox } from "../support/sandbox.ts";
import { workshop } from "./workshop.ts";

/** White, with a red top left quarter. */
function flag(width: number, height: number) {
  const pixels = new Uint8Array(width * height * 4).fill(255);
  for (let y = 0; y < height / 2; y++)
    for (let x = 0; x < width / 2; x++) pixels.fill(0, (y * width + x) * 4 + 1, (y * width + x) * 4 + 3);
  return new PhotonImage(pixels, width, height);
}

function heldAs(orientation: number) {
  const jpeg = flag(40, 20).get_bytes_jpeg(90);
  const exif = Buffer.from(
    `ffe10022457869660000${"4d4d002a00000008"}0001011200030000000100${`0${orientation}`}000000000000`,
    "hex",
  );
  return Buffer.concat([jpeg.subarray(0, 2), exif, jpeg.subarray(2)]);
}

const png = Buffer.from(flag(40, 20).get_bytes());

test("view_image turns a photo upright, scales what is large, and refuses what is not sound", async () => {
  const bomb = Buffer.from(png);
  for (const at of [16, 20]) bomb.writeUInt32BE(60_000, at);
  const noise = new PhotonImage(randomBytes(300 * 300 * 4), 300, 300).get_bytes();
  await using shop = await workshop({
    files: {
      ...{
        "3.jpg": heldAs(3),
        "6.jpg": heldAs(6),
        "8.jpg": heldAs(8),
        "noise.png": noise,
        "wide.webp": flag(4000, 10).get_bytes_webp(),
      },
      ...{ "bomb.png": bomb, "cut.png": png.subarray(0, 60), "text.png": "hello" },
      "~/.icode/settings.yaml": "tools:\n  image:\n    send_limit_kb: 16\n",
    },
  });
  const view = async (path: string) => {
    const { text, images: [image] = [] } = await shop.call("view_image", { path });
    return {
      text,
      ...image,
      bytes: image && readFileSync(shop.path(`~/.icode/sessions/ours/attachments/${image.name}`)),
    };
  };
  const redCorner = async (path: string) => {
    const { width, height, bytes } = await view(path);
    const pixels = PhotonImage.new_from_byteslice(bytes).get_raw_pixels();
    const corners = {
      "top left": 0,
      "top right": width - 1,
      "bottom left": width * (height - 1),
      "bottom right": width * height - 1,
    };
    return `${width}×${height} ${Object.keys(corners).filter((name) => pixels[corners[name] * 4 + 1] < 100)}`;
  };
  expect(await Promise.all(["3.jpg", "6.jpg", "8.jpg"].map(redCorner))).toEqual([
    "40×20 bottom right",
    "20×40 top right",
    "20×40 bottom left",
  ]);
  const [small, wide, ...bad] = await Promise.all(
    ["noise.png", "wide.webp", "bomb.png", "cut.png", "text.png"].map(view),
  );
  expect(small.bytes.length).toBeLessThanOrEqual(16 * 1024);
  expect(wide).toMatchObject({ width: 2000, height: 5, mediaType: "image/png" });
  expect(bad.map(({ text }) => text).join("\n")).toMatch(
    /60000×60000 pixels.*\ncut.png could not be decoded.*\ntext.png is not a PNG/s,
  );
});

test("attached images reach a model that can see, and other files become paths that it may read", async () => {
  const readAttached = (reply, request) =>
    calls("read_file", { path: /Attached: (.+)\]/.exec(request.userTexts.at(-1))?.[1] })(reply, request);
  await using box = await sandbox({
    profile: { vision: true },
    files: { "~/shot": png, "~/my notes.png": "not an image", "~/huge.png": png },
    model: [readAttached, says("Seen.")],
  });
  truncateSync(box.path("~/huge.png"), 33 << 20);
  const core = await drive(box);
  for (const [file, why] of [
    ["~/huge.png", "limit of 32 MiB"],
    ["~/gone.png", "no longer exists"],
    ["/dev/null", "device"],
  ]) {
    core.send({ type: "prompt", text: "look", files: [file] });
    expect(await core.next("returned")).toMatchObject({
      text: "look",
      files: [file],
      problem: { message: expect.stringContaining(why) },
    });
  }
  core.send({ type: "prompt", text: "look", files: [box.path("~/shot"), box.path("~/my notes.png")] });
  expect(await core.idle()).toBe("done");
  expect(JSON.stringify(box.model.requests[0].body)).toContain(`data:image/png;base64,${png.toString("base64")}`);
  expect(box.model.requests[1].toolResults).toEqual([expect.stringContaining("1|not an image")]);
  expect(statSync(core.entries("prompt")[0].files[0]).mode & 0o777).toBe(0o600);
});

test("a model that cannot see gets an image's path, and no view_image", async () => {
  await using box = await sandbox({ files: { "shot.png": png }, model: [says("I cannot see.")] });
  const core = await drive(box);
  core.send({ type: "prompt", text: "look", files: ["shot.png"] });
  await core.idle();
  expect(readFileSync(core.entries("prompt")[0].files[0])).toEqual(png);
  expect(JSON.stringify(box.model.requests[0].body)).not.toMatch(/base64|view_image/);
});
