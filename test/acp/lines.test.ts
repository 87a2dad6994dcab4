import { Readable } from "node:stream";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readLines } from "../../server/base/lines.ts";

test("lines are the same however the bytes are cut, and one that is too long costs only itself", async () => {
  const line = fc.string({ unit: fc.constantFrom("a", " ", "é", "😀", "\r"), maxLength: 12 });
  const property = fc.asyncProperty(fc.array(line), fc.integer({ min: 1, max: 30 }), async (lines, size) => {
    const bytes = Buffer.from(lines.join("\n"));
    const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
      bytes.subarray(at * size, (at + 1) * size),
    );
    const found = [];
    for await (const { text, isTooLong } of readLines(Readable.from(chunks), 16)) found.push(isTooLong || text);
    expect(found).toEqual(lines.map((each) => Buffer.byteLength(each) > 16 || each.trim()).filter(Boolean));
  });
  await fc.assert(property, { seed: 7 });
});
