import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { says } from "../model/index.ts";
import { apiKey, sandbox } from "../support/sandbox.ts";
import { drive } from "./harness.ts";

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
  ["a link out of the project", { "~/notes.md": "hidden" }, "~/notes.md", "outside the working directory"],
  ["a link to a secret", { ".env": "hidden" }, ".env", "an environment file"],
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

async function loaded(memory: object, files, profile = {}) {
  const agent = JSON.stringify({ name: "Code", memory });
  await using box = await sandbox({ model: [], profile, files: { ...files, "~/.icode/agents/Code.yaml": agent } });
  const { events } = await drive(box);
  const warnings = events.flatMap((event) => (event.type === "warning" ? event.problem.message : []));
  return { names: events[0].session.memoryFiles.map((name) => name.replace(box.home, "~")), warnings };
}

test("files load first, then folders a level at a time, each file once, and what cannot load is named", async () => {
  const names = ["z.md", "d/b.txt", "d/a.MD", "d/1/c.md", "d/1/2/d.md", "d/1/2/3/deep.md", "d/x.json", "d/.hidden.md"];
  const files = Object.fromEntries([...names, "~/own.md", "~/out.md", ".aws/notes.md"].map((name) => [name, "Text."]));
  const wanted = [
    "z.md",
    "d/b.txt",
    "~/own.md",
    "../home/out.md",
    ".aws/notes.md",
    "d/x.json",
    "gone.md",
    "d",
    "AGENTS.md",
  ];
  const { names: found, warnings } = await loaded({ files: wanted, folders: ["d", "z.md", "../home"] }, files);
  expect(found).toEqual(["z.md", "d/b.txt", "~/own.md", "d/a.MD", "d/1/c.md", "d/1/2/d.md"]);
  const causes = [
    "does not exist",
    "is a folder",
    "no such folder",
    "outside the",
    "outside the",
    "credentials",
    ".md and .txt",
  ];
  expect(warnings).toEqual(causes.map((cause) => expect.stringContaining(cause)));
});

test("memory stops at 100 files of a folder, and at the file that would pass the limit of tokens", async () => {
  const many = Object.fromEntries(Array.from({ length: 101 }, (_, i) => [`d/${100 + i}.md`, "Text."]));
  const folder = await loaded({ folders: ["d"] }, many);
  expect([folder.names.length, folder.warnings]).toEqual([100, [expect.stringContaining("first 100 files")]]);

  const files = { "a.md": "界".repeat(5000), "b.md": "界".repeat(5000), "c.md": "界".repeat(26_000), "d.md": "Small." };
  const memory = { files: Object.keys(files) };
  expect(await loaded(memory, files, { max_context_tokens: 1_000_000 })).toEqual({
    names: ["a.md", "b.md"],
    warnings: [expect.stringMatching(/^c.md and 1 more .* 35000 tokens/)],
  });
  expect(await loaded(memory, files, { max_context_tokens: 32_000 })).toEqual({
    names: ["a.md"],
    warnings: [expect.stringContaining("6000 tokens, a quarter")],
  });
});
