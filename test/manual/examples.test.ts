import { Command } from "commander";
import { expect, test, vi } from "vitest";
import { parse } from "yaml";
import { loadConfig } from "../../server/agent/setup/config.ts";
import { Secrets } from "../../server/base/secrets.ts";
import { runProgram } from "../../server/cli/program.ts";
import { readChatOptions } from "../../server/config/chat-options.ts";
import { sandbox } from "../support/sandbox.ts";
import { blocks, column, page, pageNames, source, tokensOf } from "./pages.ts";

const texts = [source("README.md"), ...pageNames.map(page)];
const code = texts
  .flatMap(tokensOf)
  .flatMap((token) =>
    token.type === "codespan" || (token.type === "code" && token.lang === "sh") ? token.text.split("\n") : [],
  );

/** As it stands just before it would parse anything. */
async function commandLine(): Promise<Command> {
  using parsing = vi.spyOn(Command.prototype, "parseAsync").mockResolvedValue(undefined);
  await runProgram([]);
  return parsing.mock.contexts[0];
}
const family = (command: Command): Command[] => [
  command,
  ...command
    .createHelp()
    .visibleCommands(command)
    .filter((child) => child.parent)
    .flatMap(family),
];
const fullName = (command: Command): string =>
  command.parent ? `${fullName(command.parent)} ${command.name()}` : "icode";

test("each icode command in the manual exists, and has the options and choices that it is given", async () => {
  const program = await commandLine();
  const lines = code.flatMap((line) => /(?:^|[|(=&] ?|=\S+ )icode( [^#>)]*)/.exec(line)?.[1] ?? []);
  const faults = lines.flatMap((line) => {
    const words = line
      .replace(/"[^"]*"|'[^']*'/g, "TEXT")
      .split(/[\s[\]|]+/)
      .filter(Boolean);
    let command = program;
    while (command.commands.length && /^[a-z]/.test(words[0] ?? "")) {
      const name = words.shift();
      command = command.commands.find((child) => child.name() === name);
      if (!command) return line;
    }
    const options = command.createHelp().visibleOptions(command);
    const isSound = words.every((word, at) => {
      if (!/^--?\w/.test(word)) return true;
      const option = options.find(({ long, short }) => word === long || word === short);
      return option && (!option.argChoices || !words[at + 1] || option.argChoices.includes(words[at + 1]));
    });
    return isSound ? [] : line;
  });
  expect(lines.length).toBeGreaterThan(100);
  expect(faults).toEqual([]);
});

test("the manual gives every command, and on a page that has it, each of its options", async () => {
  const lacking = family(await commandLine()).flatMap((command) => {
    const name = fullName(command);
    const about = texts.filter((text) => text.includes(name) || text.includes(name.replace(/ (\S+)$/, " [$1]")));
    const given = (flag?: string) => flag && about.some((text) => new RegExp(`[\`[ ]${flag}\\b(?!-)`).test(text));
    const options = command.options.filter(({ long, short }) => !given(long) && !given(short));
    return about.length ? options.map(({ long }) => `${name} ${long}`) : name;
  });
  expect(lacking).toEqual([]);
});

test("the options in the tables of run, serve and acp are theirs", async () => {
  const { commands } = await commandLine();
  for (const [name, own] of [
    ["run", "run"],
    ["serving", "serve"],
    ["acp", "acp"],
  ]) {
    const { options } = commands.find((command) => command.name() === own);
    const flags = column(name, "Option").flatMap((cell) => cell.match(/(?<![\w-])--?\w[\w-]*/g) ?? []);
    const isListed = ({ long, short }) => flags.includes(long) || flags.includes(short);
    expect(flags.filter((flag) => !options.some(({ long, short }) => flag === long || flag === short))).toEqual([]);
    expect(options.filter((option) => !isListed(option))).toEqual([]);
  }
});

/** Where each YAML example of a page goes. The rest are loaded by the tests of their own features. */
const examples = {
  agents: ["agents"],
  approval: ["agents"],
  "chat-options": ["models", "models"],
  context: ["agents", "agents"],
  "external-agents": ["agents", "agents"],
  mcp: ["agents"],
  models: ["models"],
  serving: ["settings"],
  settings: ["settings"],
  "web-tools": ["agents", "settings"],
  "zh-Hans/serving": ["settings"],
};

test("every example of a file loads without a warning", async () => {
  const withYaml = pageNames.filter((name) => blocks(name, "yaml").length);
  expect(withYaml.sort()).toEqual([...Object.keys(examples), "hooks", "themes"].sort());
  for (const [name, places] of Object.entries(examples)) {
    const files = blocks(name, "yaml").map((text, at) =>
      places[at] === "settings"
        ? ["~/.icode/settings.yaml", text]
        : [`~/.icode/${places[at]}/part${at}.yaml`, /^name:/m.test(text) ? text : `name: part${at}\n${text}`],
    );
    expect(files, name).toHaveLength(places.length);
    if (name === "models") files.push(["~/.icode/models.json", blocks(name, "json")[0]]);
    await using box = await sandbox({ model: false, files: Object.fromEntries(files) });
    expect((await loadConfig({ env: box.env, secrets: new Secrets() }, box.project)).warnings, name).toEqual([]);
  }
  for (const option of column("chat-options", "Service", 2)) {
    const { body, betas } = readChatOptions(parse(option));
    expect(Object.keys(body).length + betas.length, option).toBe(1);
  }
});
