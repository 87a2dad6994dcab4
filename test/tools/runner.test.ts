import { existsSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { loadSettings } from "../../server/config/settings.ts";
import { Cap } from "../../server/tools/cap.ts";
import { approveAfter, workshop } from "./workshop.ts";

test("the built-in tools fit in 7.5 kB", async () => {
  await using shop = await workshop();
  expect(shop.tools.specs.map(({ name }) => name)).toEqual(
    expect.arrayContaining(["read_file", "write_file", "edit_file", "grep", "glob", "bash"]),
  );
  expect(JSON.stringify(shop.tools.specs).length).toBeLessThan(7500);
  expect(shop.tools.specs[0]?.parameters).toMatchObject({
    required: ["path"],
    properties: { limit: { type: "integer", default: 2000 } },
  });
});

test.each([
  ["cat", "{}", /no tool named "cat".*read_file/],
  ["read_file", '{"path": "a', /not valid JSON.*"required":\["path"\]/s],
  ["read_file", "", /path: .*expected string/],
  ["read_file", "[]", /expected object/],
  ["read_file", '{"file_path": "a"}', /file_path.*"path"/s],
  ["read_file", '{"path": "a\\u0000"}', /NUL/],
  ["bash", '{"command": "ls", "timeout": "soon"}', /timeout: /],
  ["bash", '{"command": "ls", "workdir": "nowhere"}', /does not exist/],
])("%s with %s is told how to succeed", async (name, json, advice) => {
  await using shop = await workshop();
  expect(await shop.call(name, json)).toMatchObject({
    status: "failed",
    text: expect.stringMatching(advice),
    asked: [],
  });
  expect(shop.tools.label({ id: "a", name, arguments: json }).target).toBeTypeOf("string");
});

test("null stands for an argument left out", async () => {
  await using shop = await workshop({ files: { a: "x" } });
  expect((await shop.call("read_file", { path: "a", offset: null })).status).toBe("ok");
});

test("nothing is done after an interrupt, or if the start cannot be recorded", async () => {
  await using shop = await workshop();
  const args = { path: "a", content: "x" };
  const stop = new AbortController();
  const result = await shop.call("write_file", args, { signal: stop.signal, ...approveAfter(() => stop.abort()) });
  expect(result.status).toBe("interrupted");
  const onStart = () => {
    throw new Error("disk full");
  };
  await expect(shop.call("write_file", args, { onStart })).rejects.toThrow("disk full");
  expect(existsSync(shop.path("a"))).toBe(false);
});

test("a capped result is well-formed and within both limits", async () => {
  await using shop = await workshop();
  const cap = new Cap((await loadSettings(shop.env)).settings);
  fc.assert(
    fc.property(
      fc.string({ unit: fc.constantFrom("a", "語", "🙂", "\ud83d"), minLength: 1 }),
      fc.nat(20_000),
      (piece, times) => {
        const text = cap.apply(piece.repeat(times));
        return text.isWellFormed() && text.length <= 16_000 && Buffer.byteLength(text) <= 50_000;
      },
    ),
    { seed: 5 },
  );
});
