import { readdirSync } from "node:fs";
import { join } from "node:path";
import { crc32, deflateSync } from "node:zlib";
import { expect, test } from "vitest";
import { replies } from "../model/index.ts";
import { says, small, talk, withNotes } from "./support.ts";

function png(side: number, shade: number): Buffer {
  const word = (value: number) => Buffer.from(value.toString(16).padStart(8, "0"), "hex");
  const chunk = (name: string, data: Buffer) => {
    const named = Buffer.concat([Buffer.from(name), data]);
    return Buffer.concat([word(data.length), named, word(crc32(named))]);
  };
  const row = Buffer.alloc(side + 1, shade).fill(0, 0, 1);
  return Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    chunk("IHDR", Buffer.concat([word(side), word(side), Buffer.from([8, 0, 0, 0, 0])])),
    chunk("IDAT", deflateSync(Buffer.concat(Array(side).fill(row)))),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}

test("images count towards the budget, and those that are erased leave the disk", async () => {
  const looks = (from: number, count: number) =>
    replies({
      calls: Array.from({ length: count }, (_, i) => ({ name: "view_image", args: { path: `${from + i}.png` } })),
    });
  await using box = await small({
    profile: { vision: true, max_context_tokens: 12_000 },
    context: { keep_raw_history: false },
    files: Object.fromEntries(Array.from({ length: 6 }, (_, i) => [`${i}.png`, png(1100, i)])),
    model: withNotes([looks(0, 3), looks(3, 3), says("Seen.")]),
  });
  box.model.configure({ windowTokens: 12_000 });
  const core = await talk(box);
  expect(await core.turn("Look.")).toBe("done");
  expect([box.model.overflows, box.model.requests.at(-1).images.length]).toEqual([[], 3]);
  expect(readdirSync(join(box.icodeHome, "sessions", core.events[0].session.id, "attachments"))).toHaveLength(3);
});
