import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { builtinAgents } from "../../server/config/builtin-agents.ts";
import { findReach } from "../../server/serve/reach.ts";
import { builtIn } from "../../server/tui/words/built-in.ts";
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

test("what the compiler cannot check has its Chinese too: descriptions, and the schemas' faults", () => {
  const descriptions = [
    ...builtinAgents.map(({ description }) => description),
    ...found("server/tools", /\.ts$/, /^ +description:\s+["`](.+?\.)[ "]/gm),
    ...found("server/workflows/builtin", /\.ts$/, /(?:Builder\(|^ {2}description:\s+)"(.+?)",/gm),
  ];
  expect(descriptions.filter((text) => builtIn.say(text) === text)).toEqual([]);
  const wrongs = found("server/config", /-schema|schema-|agent-editing/, /"((?:must|is|may|has|names|takes) [^"]+)"/g);
  expect(wrongs.filter((text) => !/^[^a-z]/.test(faults.say(text)) || faults.say(text) === text)).toEqual([]);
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
