import { randomBytes } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { limits, MiB } from "../../shared/limits.ts";
import { rig } from "./rig.ts";

const server = await rig();
const viewer = await server.attach({ perMessageDeflate: false });
const folder = join(server.state, "terminals", server.id);
const inside = (name: string) => (existsSync(join(folder, name)) ? readdirSync(join(folder, name)) : []);
afterAll(() => server[Symbol.asyncDispose]());

test("a hostile name is refused, and nothing is written", async () => {
  const names = ["", ".", "..", " ", "../terminal.json", "/a", "a\\b", "a\0b", "a\nb", "\x1b[2J", "\u202egnp.sh"];
  for (const name of [...names, "\ud800", "é".repeat(128)]) {
    expect(await viewer.upload(name, "x"), name).toContain("name cannot be used");
  }
  expect([inside("uploads"), inside("arriving")]).toEqual([[], []]);
});

test("an upload that is too large, damaged, abandoned or cut off leaves nothing behind", async () => {
  expect(await viewer.upload("big.png", Buffer.alloc(limits.uploadBytes + MiB))).toContain("32 MiB");
  viewer.send({ type: "upload", id: -1, name: "first.png", data: "AAAA", more: true });
  viewer.send({ type: "upload", id: -2, name: "second.png", data: "AAAA", more: true });
  viewer.send({ type: "upload", id: -2, name: "second.png", data: "not base64!" });
  expect(await viewer.next("receipt")).toMatchObject({ id: -1, problem: expect.stringContaining("Another") });
  expect(await viewer.next("receipt")).toMatchObject({ id: -2, problem: expect.stringContaining("damaged") });

  const leaver = await server.attach();
  leaver.send({ type: "upload", id: 1, name: "half.png", data: "AAAA", more: true });
  await leaver.sync();
  expect(inside("arriving")).toHaveLength(1);
  await leaver.close();
  await expect.poll(() => inside("arriving")).toEqual([]);
  expect([inside("uploads"), server.puppet.all("attach")]).toEqual([[], []]);
});

test("a file arrives whole and private, beside others of its name, and goes to the TUI", async () => {
  const contents = [randomBytes(2 * MiB + 1), Buffer.alloc(0)];
  for (const content of contents) expect(await viewer.upload("-Снимок 1.png", content)).toBeUndefined();
  await server.puppet.until((puppet) => puppet.all("attach").length === 2);
  for (const [index, { path, from }] of server.puppet.all("attach").entries()) {
    expect([dirname(dirname(path)), from]).toEqual([join(folder, "uploads"), viewer.you]);
    expect(readFileSync(path).equals(contents[index] as Buffer)).toBe(true);
    expect([path, dirname(path)].map((each) => statSync(each).mode & 0o777)).toEqual([0o600, 0o700]);
  }
});

test("in a shell, the path is pasted as one word", async () => {
  const { id } = await server.terminals.open({ kind: "shell", env: { SHELL: "/bin/sh", PATH: "/usr/bin:/bin" } });
  const shell = await server.attach({ terminal: id });
  shell.type("cat ");
  expect(await shell.upload("it's $(echo no) `a` *.txt", "the file's content\n")).toBeUndefined();
  shell.type("\r");
  await shell.screen.waitFor("the file's content");
});
