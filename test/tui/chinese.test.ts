import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { findReach } from "../../server/serve/reach.ts";
import { asAsked, builtIn, inOwnWords } from "../../server/tui/words/built-in.ts";
import { concerns } from "../../server/tui/words/concerns.ts";
import { faults } from "../../server/tui/words/faults.ts";
import { useLocale } from "../../server/tui/words/locale.ts";
import { explain } from "../../server/tui/words/problems.ts";
import { phrasebook } from "../../shared/phrasebook.ts";
import { serverPhrases } from "../../web/words/server.ts";
import { repository } from "../support/sandbox.ts";

beforeAll(async () => {
  await useLocale("zh-Hans", {});
  return () => useLocale("en", {});
});

/** The first group of each match, in the folder's own files. */
function found(folder: string, files: RegExp, pattern: RegExp) {
  const texts = readdirSync(join(repository, folder))
    .filter((name) => files.test(name))
    .flatMap((name) => [...readFileSync(join(repository, folder, name), "utf8").matchAll(pattern)])
    .map(([, text]) => text);
  expect(texts.length).toBeGreaterThan(1);
  return texts;
}

test("what the compiler cannot check has its Chinese too: bundled workflows and extensions, and a schema's bare message", () => {
  const descriptions = [
    ...found("server/extensions/modules/builtin", /\.ts$/, /^ +description:\s+["`](.+?\.)[ "]/gm),
    ...found("server/workflows/builtin", /\.ts$/, /(?:Builder\(|^ {2}description:\s+)"(.+?)",/gm),
  ];
  expect(descriptions.filter((text) => builtIn.say(text) === text)).toEqual([]);
  const wrongs = found("server/config", /-schema|schema-|agent-editing/, /"((?:must|is|may|has|names|takes) [^"]+)"/g);
  expect(wrongs.filter((text) => !/^[^a-z]/.test(faults.say(text)) || faults.say(text) === text)).toEqual([]);
});

test("a built-in workflow is answered with its own labels, and a user's keeps them", () => {
  const options = [{ label: "Quick" }, { label: "Deep" }];
  const asked = { header: "Depth", question: "How closely should the project be read?", options };
  expect(inOwnWords(asked)).toMatchObject({ header: "深度", options: [{ label: "快速" }, { label: "深入" }] });
  expect(asAsked([["深入"], ["my own"]], [asked, asked])).toEqual([["Deep"], ["my own"]]);
  expect(inOwnWords({ question: "Which?", options }).options).toEqual(options);
});

test("a fault in a file keeps its place and its field, and a fork's title its name", () => {
  expect(faults.inFile("/a.yaml, line 2: timeout must be a whole number.")).toBe("/a.yaml 第 2 行：timeout 应为整数。");
  expect(faults.inFile("/a.yaml: it is not a regular file.")).toBe("/a.yaml：不是普通文件。");
  expect(builtIn.title("Fix (fork)")).toBe("Fix（分叉）");
});

test("the page has the whole of the server's advice, which is put together from parts", () => {
  const reach = findReach({ host: "127.0.0.1", ip: "127.0.0.1", port: 1, basePath: "" }, {});
  expect(phrasebook(serverPhrases)(reach.url ?? reach.advice)).toMatch(/^只有本机[^a-z]+第二条命令[^a-z]+$/);
});

test("names within a phrase come through whole, and what is not known stays in English", () => {
  expect(concerns.say("It writes to $& {0} (which leads to /a/.env) is an environment file.")).toBe(
    "It writes to $& {0}（指向 /a/.env） 是环境变量文件。",
  );
  for (const code of ["of_a_later_release", "constructor"])
    expect(explain({ code, message: "As it is.", detail: "More" })).toEqual({ message: "As it is.", detail: "More" });
});
