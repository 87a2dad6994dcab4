import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { says } from "../model/index.ts";
import { apiKey, sandbox } from "../support/sandbox.ts";

async function systemWith(files, linkTo?: string) {
  await using box = await sandbox({ files, model: [says("Hi.")] });
  if (linkTo) symlinkSync(box.path(linkTo), box.path("AGENTS.md"));
  const { stderr, code } = await box.run(["run", "-q", "hi"]);
  expect(code).toBe(0);
  return { system: box.model.requests[0].system, stderr };
}

test.each([
  ["clean", { "AGENTS.md": "Use tabs.\nBe kind.\n" }],
  ["BOM and CRLF", { "AGENTS.md": "\ufeffUse tabs.\r\nBe kind.\r\n\r\n" }],
  ["lower case", { "agents.md": "Use tabs.\nBe kind." }],
  ["linked", { "docs/guide.md": "Use tabs.\nBe kind." }, "docs/guide.md"],
])("AGENTS.md is memory: %s", async (_, files, linkTo = undefined) => {
  const { system, stderr } = await systemWith(files, linkTo);
  expect(system).toContain("<memory>\nUse tabs.\nBe kind.\n</memory>");
  expect(stderr).toBe("");
});

test.each([
  ["a link out of the project", { "~/notes.md": "hidden" }, "~/notes.md", "links to"],
  ["a link to a secret", { ".env": "hidden" }, ".env", "links to"],
  ["too large", { "AGENTS.md": "hidden ".repeat(30_000) }, undefined, "over the limit"],
  ["UTF-16", { "AGENTS.md": Buffer.from("\ufeffhidden", "utf16le") }, undefined, "not UTF-8"],
])("memory is skipped with a warning: %s", async (_, files, linkTo, why) => {
  const { system, stderr } = await systemWith(files, linkTo);
  expect(system).not.toContain("<memory>");
  expect(stderr).toContain(why);
});

test("our own key is masked in memory", async () => {
  expect((await systemWith({ "AGENTS.md": `key ${apiKey}` })).system).toContain("key [secret]");
});
