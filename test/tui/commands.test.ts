import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Secrets } from "../../server/base/secrets.ts";
import { loadSettings } from "../../server/config/settings.ts";
import { Registry } from "../../server/tui/commands/registry.ts";
import { Draft } from "../../server/tui/input/draft.ts";
import { Progress } from "../../server/tui/progress.ts";
import type { Ui } from "../../server/tui/ui.ts";
import { translations } from "../../server/tui/words/chinese.ts";
import { useLocale } from "../../server/tui/words/locale.ts";
import { says } from "../model/index.ts";
import { repository } from "../support/sandbox.ts";
import { keys } from "../support/terminal.ts";
import { click, holds, prompts, ready, typed, waitForInput } from "./helpers.ts";

const { settings } = await loadSettings({ HOME: "/nonexistent" });
const newRegistry = () =>
  new Registry({
    env: { HOME: "/nonexistent" },
    settings,
    secrets: new Secrets(),
    look: { designs: [{ name: "icode" }, { name: "light" }] },
    progress: new Progress(),
  } as unknown as Ui);

test("every command, alias and list of choices is there, and the manual's page agrees with the registry", () => {
  const registry = newRegistry();
  const promised = {
    ...Object.fromEntries(
      "new clear resume fork rename sessions copy fold diff rollback models help workflow"
        .split(" ")
        .map((name) => [name, []]),
    ),
    "exit quit": [],
    "chdir cd": [],
    "runtime details": [],
    theme: ["icode", "light"],
    buddy: ["hatch"],
    language: ["system", "en", "zh-Hans"],
    approval: ["manual", "auto", "bypass"],
    "agents agent config": ["basic", "instructions", "tools", "sub-agents", "skills", "mcp", "memory", "compaction"],
    settings: ["general", "models", "security", "sessions", "tools", "notifications"],
    man: ["man", "diff", "exit"],
  };
  for (const [names, choices] of Object.entries(promised)) {
    const command = registry.parse(`/${names.split(" ")[0]}`)?.command;
    expect(command?.names.toSorted(), names).toEqual(names.split(" ").sort());
    const offered = command?.choices?.().map(({ value }) => value) ?? [];
    expect(offered, names).toEqual(choices.length ? expect.arrayContaining(choices) : []);
  }

  const all = registry.builtIn.flatMap(({ names }) => names);
  expect(all).toEqual([...new Set(all)]);
  const page = readFileSync(join(repository, "docs/commands.md"), "utf8");
  const listed = [...page.matchAll(/^\| (`\/.*?) +\| (.*?) *\|/gm)].map(([, usage, aliases]) =>
    `${usage} ${aliases}`.replace(/[`\\,]/g, "").trim(),
  );
  const known = registry.builtIn.map(({ names: [name, ...aliases], usage }) =>
    [`/${name}`, usage, ...aliases.map((alias) => `/${alias}`)].filter(Boolean).join(" "),
  );
  expect(listed.sort()).toEqual(known.sort());
});

test("commands that come and go stand behind the built-in ones", () => {
  const registry = newRegistry();
  const skill = (name: string) => ({ names: [name] as [string], summary: "A skill", usage: "[task]", run: () => {} });
  let skills = [skill("diff"), skill("dig")];
  registry.features.unshift({ moreCommands: () => skills });
  const draft = new Draft();
  draft.insert("/di");
  const suggested = () => registry.suggest(draft, true).map(({ label, summary }) => `${label} ${summary}`);
  expect(suggested().filter((line) => line.includes("A skill"))).toEqual(["/dig A skill"]);
  expect(suggested().at(-1)).toBe("/dig A skill");
  expect(registry.parse("/diff")?.command?.summary).not.toBe("A skill");
  expect(registry.parse("/dig here\nand there")).toMatchObject({ rest: "here\nand there", overruns: false });
  skills = [];
  expect(registry.parse("/dig")?.command).toBeUndefined();
});

test("every catalogue has its Chinese, and the commands follow the language", async () => {
  const folder = join(repository, "server/tui/words");
  const machinery = ["chinese.ts", "count.ts", "locale.ts", "translation.ts", "zh"];
  const catalogues = ["words.ts", ...readdirSync(folder).filter((name) => !machinery.includes(name))];
  expect(readdirSync(join(folder, "zh")).sort()).toEqual(catalogues.sort());
  expect(new Set(translations.map(([english]) => english)).size).toBe(catalogues.length);

  const registry = newRegistry();
  await useLocale("zh-Hans", {});
  const texts = registry.builtIn.flatMap(({ summary, manual }) => [summary, ...(manual ? [manual.about] : [])]);
  await useLocale("en", {});
  expect(texts.filter((text) => !/\p{Script=Han}/u.test(text))).toEqual([]);
});

test("completion, /man and /language, by keys and by the mouse", async () => {
  const working = holds("Working on it.");
  await using app = await ready({ model: [says("Sent."), working.step], env: { ICODE_LOCALE: "en" } });
  const choices = /Manual +You decide[\s\S]*Auto[\s\S]*Bypass/;
  for (const opening of [`/appr${keys.tab}`, "/approval ", "/approval\r"]) {
    await typed(app, opening, choices);
    app.type(keys.ctrl("c"));
    await app.screen.waitForGone(choices);
  }
  await typed(app, `/approval ${keys.down}\r`, "Auto approval");
  await typed(app, "/", /› \/new .*1\/\d+[\s\S]*Tab Complete/);
  app.wheel("down", app.screen.find("› /new"), 4);
  await app.screen.waitFor(/ 13\/\d+/);
  await typed(app, "approval ", choices);
  click(app, "You decide");
  await app.screen.waitFor("Manual approval");
  await typed(app, `/renam${keys.tab}A title\r`, /╭─.* A title/);
  await typed(app, "/diff\nand more\r", "/diff must be all on one line");
  await typed(app, `${keys.ctrl("c")}Please run /diff\r`, "Sent.");
  expect(await prompts(app, 1)).toEqual(["Please run /diff"]);

  await typed(app, "/man\r", /› new +Start a new session/);
  await typed(app, "roll\r", /Manual: \/rollback[\s\S]*Usage +\/rollback \[N \| to N\][\s\S]*to N +Keep turns 1 to N/);
  app.type(keys.escape);
  await app.screen.waitForGone("Manual: ");
  await typed(app, "/man nothing\r", "There is no command nothing");
  await typed(app, "/man CD\r", /Name +\/chdir · [\s\S]*Aliases +\/cd/);
  app.type("\r");
  await waitForInput(app, "/chdir");

  await typed(app, `${keys.ctrl("c")}go\r`, "Working on it.");
  await typed(app, "/language klingon\r", "There is no language klingon");
  await typed(app, "/language ZH\r", /工作中[\s\S]*补充任务内容/);
  expect(await app.readFile("~/.icode/settings.yaml")).toContain("locale: zh-Hans");
  working.release();
  await app.screen.waitFor("✓ 完成");
  // The choice outlasts a reload, though the environment says otherwise.
  await typed(app, "/reload\r", "已重新加载");
  await typed(app, "/man chdir\r", /手册：\/chdir[\s\S]*切换工作目录/);
  for (const [y, line] of app.screen.lines().entries()) {
    if (/^[│╭╰]/.test(line)) expect(app.screen.cell({ x: 99, y }).text, line).toMatch(/[│╮╯]/);
  }
  await typed(app, "/language en\r", "Ask, or describe a task");
});
