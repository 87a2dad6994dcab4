import fc from "fast-check";
import { expect, test } from "vitest";
import { encodePaced } from "../../server/base/json-pieces.ts";
import { HUGE_CHARS } from "../../server/base/paced.ts";
import { says } from "../model/index.ts";
import { sandbox } from "../support/sandbox.ts";

test("JSON that is made in slices reads back the same, wherever they are cut", async () => {
  const unit = fc.string({ unit: fc.constantFrom("a", '"', "\\", "\n", "字", "👍", "\ud800"), minLength: 1 });
  const text = fc.tuple(unit, fc.nat(3 * HUGE_CHARS)).map(([part, length]) => "".padEnd(length, part));
  await fc.assert(
    fc.asyncProperty(fc.record({ first: text, list: fc.array(text, { maxLength: 2 }) }), async (value) => {
      expect(JSON.parse(Buffer.concat(await encodePaced(value)).toString())).toEqual(value);
    }),
    { seed: 3, numRuns: 25 },
  );
});

test("a huge prompt is sent again whole when its session is resumed", async () => {
  await using box = await sandbox({ model: [says("One."), says("Two.")], profile: { max_context_tokens: 10_000_000 } });
  const prompt = '"字" 👍\\\n'.repeat(HUGE_CHARS / 4).concat("End");
  const { stdout } = await box.run(["run", "--json", "-"], { stdin: prompt });
  await box.run(["run", "--session", JSON.parse(stdout).session_id, "Again"]);
  expect(box.model.requests).toHaveLength(2);
  expect(box.model.requests[1]?.raw.includes(JSON.stringify(prompt).slice(1, -1))).toBe(true);
});
