import { expect, test } from "vitest";
import { workshop } from "./workshop.ts";

const files = {
  ".gitignore": "build\n*.log\n",
  ".env": "needle=1\n",
  ".github/ci.yml": "needle\n",
  "build/out.ts": "needle\n",
  "debug.log": "needle\n",
  "certs/a.pem": "needle\n",
  "src/a.ts": "one\nneedle\nthree\n",
  "src/deep/b c.ts": "\ufeffneedle\r\n",
  "top.js": "--flag\n",
};

test("glob skips hidden and ignored paths unless they are named", async () => {
  await using shop = await workshop({ files });
  for (const [args, found] of [
    [{ pattern: "*.ts" }, "src/a.ts\nsrc/deep/b c.ts"],
    [{ pattern: "**/*" }, "certs/a.pem\nsrc/a.ts\nsrc/deep/b c.ts\ntop.js"],
    [{ pattern: "src/*.{ts,js}" }, "src/a.ts"],
    [{ pattern: "./*.js" }, "top.js"],
    [{ pattern: "b c.ts", path: "src" }, "src/deep/b c.ts"],
    [{ pattern: shop.path("src/*/*.ts") }, "src/deep/b c.ts"],
    [{ pattern: "build/*" }, "build/out.ts"],
    [{ pattern: "**/.github/*.yml" }, ".github/ci.yml"],
    [{ pattern: ".gitignore" }, ".gitignore"],
    [{ pattern: "*.ts", max_results: 1 }, expect.stringMatching(/^src\/a.ts\n\[1 of 2 files/)],
    [{ pattern: "*.log" }, expect.stringContaining("No files match")],
  ]) {
    expect(await shop.call("glob", args), JSON.stringify(args)).toMatchObject({ text: found, asked: [] });
  }
});

test("grep groups lines by file, and names the sensitive files it left out whether or not they match", async () => {
  await using shop = await workshop({ files });
  const grep = async (args: object) => (await shop.call("grep", args)).text;
  const note = "[1 sensitive file not searched: certs/a.pem]";
  expect(await grep({ pattern: "^needle$" })).toBe(
    `src/a.ts\n1-one\n2:needle\n3-three\n\nsrc/deep/b c.ts\n1:needle\n\n${note}`,
  );
  expect(await grep({ pattern: "absent" })).toContain(note);
  expect(await grep({ pattern: "needle", glob: ".env*" })).toMatch(/^No matches.*not searched: \.env\]$/s);
  expect(await grep({ pattern: "--flag", glob: "*.js" })).toBe("top.js\n1:--flag");
  expect(await grep({ pattern: "needle", path: "debug.log" })).toBe("debug.log\n1:needle");
  expect(await shop.call("grep", { pattern: "needle", path: ".env" })).toMatchObject({
    asked: ["sensitive"],
    text: ".env\n1:needle=1",
  });
});

test("grep stops at its limit, and explains a bad pattern or path", async () => {
  await using shop = await workshop({ files: { a: "x\n".repeat(5000), long: `y${"z".repeat(100_000)}\n` } });
  const { text, view } = await shop.call("grep", { pattern: "x", max_results: 500 });
  expect(text).toMatch(/\n100:x\n\n\[Stopped after 100/);
  expect(view).toEqual({ kind: "summary", summary: "first 100 matches" });
  expect((await shop.call("grep", { pattern: "y" })).text).toMatch(/^long\n1:yz{399}… \[cut\]$/);
  expect(await shop.call("grep", { pattern: "f(" })).toMatchObject({
    status: "failed",
    text: expect.stringContaining("Escape"),
  });
  expect((await shop.call("grep", { pattern: "x", path: "nowhere" })).text).toContain("does not exist");
});
