import { execFileSync } from "node:child_process";
import { chmodSync, linkSync, lstatSync, readFileSync, statSync, symlinkSync, truncateSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { apiKey } from "../support/sandbox.ts";
import { workshop } from "./workshop.ts";

const edit = (old_string: string, new_string: string, more = {}) => ({ path: "a", old_string, new_string, ...more });
const overwrite = (content: string) => ({ path: "a", content, overwrite: true });
const failed = (text: string) => ({ status: "failed", text: expect.stringContaining(text) });

describe("read_file", () => {
  test("numbers lines alike however the file was saved", async () => {
    await using shop = await workshop({ files: { a: "one\ntwo\n", b: "\ufeffone\r\ntwo", empty: "" } });
    expect((await shop.call("read_file", { path: "a" })).text).toBe("a: 2 lines, 8 bytes\n1|one\n2|two");
    expect((await shop.call("read_file", { path: "b" })).text).toBe("b: 2 lines, 11 bytes\n1|one\n2|two");
    expect((await shop.call("read_file", { path: "empty" })).text).toBe("empty: 0 lines, 0 bytes");
    expect(await shop.call("read_file", { path: "a", offset: 3 })).toMatchObject(failed("only 2 lines"));
  });

  test("following the hints gives every line once", async () => {
    const lines = Array.from({ length: 5000 }, (_, index) => `行 ${index} 🙂 ${"é".repeat(index % 30)}`);
    await using shop = await workshop({ files: { a: lines.join("\n") } });
    const seen = [];
    for (let offset: string | undefined = "1"; offset; ) {
      const { text } = await shop.call("read_file", { path: "a", offset });
      seen.push(...[...text.matchAll(/^\d+\|(.*)/gm)].map(([, line]) => line));
      offset = /Continue with offset=(\d+)/.exec(text)?.[1];
    }
    expect(seen).toEqual(lines);
  });

  test("cuts a long line unless it is read alone, and never through a secret", async () => {
    await using shop = await workshop({ files: { a: `${"x".repeat(2035)}${apiKey}${"y".repeat(3000)}end` } });
    expect((await shop.call("read_file", { path: "a" })).text).toMatch(/x\[secret\]y+… \[cut\]\n.*limit=1/);
    expect((await shop.call("read_file", { path: "a", limit: 1 })).text).toMatch(/yend$/);
  });

  test("a wrong path is answered with what is there", async () => {
    await using shop = await workshop({ files: { "src/Parser.tsx": "", "src/other.ts": "" } });
    expect(await shop.call("read_file", { path: "src/parser.ts" })).toMatchObject(failed("Nearby: src/Parser.tsx."));
    expect(await shop.call("read_file", { path: "lib/parser.ts" })).toMatchObject(failed("Nearby: src."));
  });
});

test("pipes, devices, folders, binaries and link loops are refused at once", async () => {
  await using shop = await workshop({ files: { binary: "a\0b", "folder/a": "" } });
  execFileSync("mkfifo", [shop.path("fifo")]);
  symlinkSync("loop", shop.path("loop"));
  const faults = { fifo: "pipe", "/dev/null": "device", folder: "directory", binary: "binary", loop: "ELOOP" };
  for (const [path, fault] of Object.entries(faults)) {
    expect(await shop.call("read_file", { path })).toMatchObject({ ...failed(fault), asked: [] });
    expect(await shop.call("write_file", { ...overwrite("x"), path })).toMatchObject({ ...failed(fault), asked: [] });
  }
});

describe("edit_file", () => {
  test.each([
    ["dollar signs", "a X b", "X", "$$ $& $' $1", "a $$ $& $' $1 b"],
    ["CRLF", "a\r\nb\r\nc\r\n", "a\nb", "a\nx\ny", "a\r\nx\r\ny\r\nc\r\n"],
    ["a line added to a CRLF file", "a\r\nb\r\n", "a", "a\nx", "a\r\nx\r\nb\r\n"],
    ["CRLF from the model", "a\nb\n", "a\r\nb", "x\r\ny", "x\ny\n"],
    ["a byte order mark", "\ufeffa\n", "a", "b", "\ufeffb\n"],
    [
      "spaces sent for tabs",
      "{\n\tif (a)\n\t\tb\n}\n",
      "    if (a)\n        b",
      "    if (a)\n        c\n    d",
      "{\n\tif (a)\n\t\tc\n\td\n}\n",
    ],
    ["two spaces for each tab", "\t\tb\n", "    b", "    b\n  c", "\t\tb\n\tc\n"],
    ["trailing spaces", "z  \na  \nb \nc\t\n", "a\nb\n", "a\nx\n", "z  \na  \nx\nc\t\n"],
    ["curly quotes", "‘z’\nsay “hi”\nb\n", 'say "hi"\nb', 'say "hi"\nc', "‘z’\nsay “hi”\nc\n"],
    ["an exact match beside a loose one", "a \nb\na\nb\n", "a\nb", "x", "a \nb\nx\n"],
  ])("copes with %s", async (_, before, oldText, newText, after) => {
    await using shop = await workshop({ files: { a: before } });
    expect((await shop.call("edit_file", edit(oldText, newText))).status).toBe("ok");
    expect(await shop.readFile("a")).toBe(after);
  });

  test("the diff of a loose match shows the real bytes", async () => {
    await using shop = await workshop({ files: { a: `${"z\n".repeat(9)}say “hi”  \n` } });
    const { view } = await shop.call("edit_file", edit('say "hi"\n', "bye\n"));
    const hunks = [{ oldStart: 7, newStart: 7, lines: [" z", " z", " z", "-say “hi”  ", "+bye"] }];
    expect(view).toEqual({ kind: "diff", path: "a", created: false, added: 1, removed: 1, omitted: 0, hunks });
  });

  test("says how to mend an edit that cannot be made", async () => {
    const a = "one\nlet total = sum(items);\none\naaa\n";
    await using shop = await workshop({ files: { a } });
    for (const [args, advice] of [
      [edit("", "x"), "empty"],
      [edit("one", "one"), "changes nothing"],
      [edit("one", "x"), "2 places (lines 1, 3)"],
      [edit("aa", "x"), "2 places"],
      [edit("const total = sum(item);", "x"), "2|let total = sum(items);"],
      [edit("1|one", "x"), "N| prefixes"],
      [edit("aaa", "\ud83d"), "surrogate"],
    ] as const) {
      expect(await shop.call("edit_file", args)).toMatchObject(failed(advice));
    }
    expect(await shop.readFile("a")).toBe(a);
    await shop.call("edit_file", edit("one", "1", { replace_all: true }));
    expect(await shop.readFile("a")).toBe(a.replaceAll("one", "1"));
  });

  test("names bare carriage returns as the reason for a miss", async () => {
    await using shop = await workshop({ files: { a: "one\rtwo\n" } });
    expect(await shop.call("edit_file", edit("one\ntwo", "x"))).toMatchObject(failed("bare CR"));
  });

  test("keeps Latin-1 bytes, or refuses", async () => {
    await using shop = await workshop({ files: { a: Buffer.from("caf\xe9\nold\n", "latin1") } });
    await shop.call("edit_file", edit("old", "new"));
    expect(await shop.call("edit_file", edit("new", "né"))).toMatchObject(failed("not UTF-8"));
    expect(await shop.call("edit_file", edit("caf\ufffd", "tea"))).toMatchObject(failed("not UTF-8"));
    expect(await shop.call("write_file", overwrite("caf\ufffd\n"))).toMatchObject(failed("not UTF-8"));
    expect(readFileSync(shop.path("a"), "latin1")).toBe("caf\xe9\nnew\n");
  });

  test("changes no byte outside the span, whatever the endings and encoding", async () => {
    await using shop = await workshop();
    const text = fc.string({ unit: fc.constantFrom("a", " ", "\t", "$", "'", "\xe9", "\xe2\x80\x9c"), maxLength: 6 });
    const ending = fc.constantFrom("\n", "\r\n");
    const lines = fc.array(fc.tuple(text, ending), { maxLength: 6 }).map((parts) => parts.flat().join(""));
    await fc.assert(
      fc.asyncProperty(
        fc.constantFrom("", "\xef\xbb\xbf"),
        lines,
        fc.tuple(ending, ending),
        lines,
        async (bom, head, [one, two], tail) => {
          shop.writeFiles({ a: Buffer.from(`${bom}${head}KEEP${one}OLD${two}LAST${tail}`, "latin1") });
          await shop.call("edit_file", edit("KEEP\nOLD\nLAST", "KEEP\n$&\nLAST"));
          const endings = one === two ? [one] : [one, two];
          const allowed = endings.map((added) => `${bom}${head}KEEP${one}$&${added}LAST${tail}`);
          expect(allowed).toContain(readFileSync(shop.path("a"), "latin1"));
        },
      ),
      { seed: 3, numRuns: 200 },
    );
  });

  test("an edit does the same to a file in any of its saved forms", async () => {
    await using shop = await workshop();
    const text = fc.string({ unit: fc.constantFrom("a", "b", "\n", "é"), maxLength: 12 });
    await fc.assert(
      fc.asyncProperty(
        text,
        text,
        text,
        fc.constantFrom("\n", "\r\n"),
        fc.constantFrom("", "\ufeff"),
        async (start, span, next, ending, bom) => {
          fc.pre(span !== "" && span !== next);
          const saved = (clean: string) => bom + clean.replaceAll("\n", ending);
          const clean = `${start}${span}\n${span}`;
          shop.writeFiles({ a: saved(clean) });
          await shop.call("edit_file", edit(span, next, { replace_all: true }));
          expect(await shop.readFile("a")).toBe(saved(clean.replaceAll(span, next)));
        },
      ),
      { seed: 4, numRuns: 200 },
    );
  });
});

describe("write_file", () => {
  test("makes folders, and makes scripts executable", async () => {
    await using shop = await workshop();
    for (const [path, content, executable] of [
      ["x/y/a.sh", "ls", true],
      ["b", "#!/bin/sh", true],
      ["c", "text", false],
    ] as const) {
      expect((await shop.call("write_file", { path, content })).view).toMatchObject({ created: true, added: 1 });
      expect(Boolean(statSync(shop.path(path)).mode & 0o100)).toBe(executable);
    }
    expect(await shop.call("write_file", { path: "c", content: "" })).toMatchObject(failed("overwrite"));
  });

  test("keeps the byte order mark, tabs and each line's ending", async () => {
    await using shop = await workshop({ files: { a: "\ufeffa\r\nold\r\n\tb\nc\r\n" } });
    await shop.call("write_file", overwrite("new\na\n\tb\nd\n"));
    expect(await shop.readFile("a")).toBe("\ufeffnew\r\na\r\n\tb\nd\r\n");
  });

  test("refuses a file that changed since it was read, even after an edit, until it is read again", async () => {
    await using shop = await workshop({ files: { a: "one\n" } });
    await shop.call("read_file", { path: "a" });
    shop.writeFiles({ a: "one\nmine\n" });
    expect((await shop.call("edit_file", edit("one", "two"))).status).toBe("ok");
    expect(await shop.call("write_file", overwrite("x"))).toMatchObject(failed("Read it again"));
    await shop.call("read_file", { path: "a" });
    for (const content of ["x", "yy"]) expect((await shop.call("write_file", overwrite(content))).status).toBe("ok");
  });

  test("writes through links and keeps the mode", async () => {
    await using shop = await workshop({ files: { real: "old" } });
    chmodSync(shop.path("real"), 0o777);
    symlinkSync("real", shop.path("a"));
    await shop.call("write_file", overwrite("longer"));
    expect([lstatSync(shop.path("a")).isSymbolicLink(), statSync(shop.path("real")).mode & 0o777]).toEqual([
      true,
      0o777,
    ]);
    linkSync(shop.path("real"), shop.path("twin"));
    await shop.call("edit_file", edit("longer", "new"));
    expect(await shop.readFile("twin")).toBe("new");
  });

  test("leaves read-only and oversized files alone", async () => {
    await using shop = await workshop({ files: { a: "old", big: "" } });
    chmodSync(shop.path("a"), 0o444);
    truncateSync(shop.path("big"), 17 << 20);
    expect(await shop.call("write_file", overwrite("x"))).toMatchObject(failed("read-only"));
    expect(await shop.call("edit_file", edit("a", "b", { path: "big" }))).toMatchObject(failed("16 MiB"));
  });

  test("never puts the mask in a secret's place, and shows no secret in a diff", async () => {
    await using shop = await workshop({ files: { a: `key=${apiKey}\nport=1\n` } });
    expect(await shop.call("write_file", overwrite("key=[secret]\nport=2\n"))).toMatchObject(failed("holds a secret"));
    expect(await shop.call("edit_file", edit("key=[secret]", "k=[secret]"))).toMatchObject(failed("hidden value"));
    expect(JSON.stringify(await shop.call("edit_file", edit("port=1", "port=2")))).not.toContain(apiKey);
    expect(await shop.readFile("a")).toBe(`key=${apiKey}\nport=2\n`);
  });

  test("a huge rewrite gives a bounded diff with true counts", async () => {
    const lines = (word: string) => Array.from({ length: 50_000 }, (_, index) => `${word} ${index}\n`).join("");
    await using shop = await workshop({ git: true, files: { a: lines("old") } });
    const { view } = await shop.call("write_file", overwrite(lines("new")));
    expect(view).toMatchObject({ added: 50_000, removed: 50_000, omitted: 98_000 });
  });
});

test("UTF-16 and CR endings read as plain text does, and an edit keeps them", async () => {
  const little = (text: string) => Buffer.from(`\ufeff${text}\r\n😀 two\r\n`, "utf16le");
  const big = (text: string) => little(text).swap16();
  const cr = (text: string) => Buffer.from(`${text}\r😀 two\r`);
  await using shop = await workshop({ files: { little: little("café"), big: big("café"), cr: cr("café") } });
  for (const [path, encode] of Object.entries({ little, big, cr })) {
    expect((await shop.call("read_file", { path })).text).toMatch(/\n1\|café\n2\|😀 two$/);
    await shop.call("edit_file", { path, old_string: "café\n", new_string: "thé\n" });
    expect(readFileSync(shop.path(path))).toEqual(encode("thé"));
  }
});

test("an edit that misspells its only word is shown the right one", async () => {
  await using shop = await workshop();
  await shop.call("write_file", { path: "a.ts", content: "one\nloadSettings();\n" });
  const { text } = await shop.call("edit_file", { path: "a.ts", old_string: "loadSetings", new_string: "x" });
  expect(text).toContain("2|loadSettings();");
});
