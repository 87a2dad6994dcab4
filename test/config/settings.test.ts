import { readFileSync, statSync, symlinkSync } from "node:fs";
import { open } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { settingTable } from "../../server/config/setting-table.ts";
import { loadSettings } from "../../server/config/settings.ts";
import { saveSetting } from "../../server/config/settings-file.ts";
import { calls, says } from "../model/index.ts";
import { repository, sandbox } from "../support/sandbox.ts";
import { keys } from "../support/terminal.ts";
import { ready } from "../tui/helpers.ts";

const FILE = "~/.icode/settings.yaml";
const messages = ({ warnings }) => warnings.map(({ message }) => message).join("\n");

test("the first sound value wins: the environment, the project, the user, the default", async () => {
  const user = "retry:\n  max_retries: 1\nagent: { max_turns: 2, worker_max_turns: 3 }\ncontext.reserved: 4,000\n";
  await using box = await sandbox({ files: { [FILE]: user } });
  const project = {
    path: "project.yaml",
    text: "retry.max_retries: 5\nagent:\n  max_turns: 6\n  worker_max_turns: many\n",
  };
  const loaded = await loadSettings(
    { ...box.env, ICODE_MAX_RETRIES: "7", ICODE_HISTORY_DISABLE: "yes", ICODE_THEME: "" },
    { project },
  );
  expect(loaded.settings).toMatchObject({
    "retry.max_retries": 7,
    "agent.max_turns": 6,
    "agent.worker_max_turns": 3,
    "context.reserved": 4000,
    "history.prompt.enabled": false,
    "ui.theme": undefined,
    "rollback.snapshots_keep": 200,
  });
  expect(messages(loaded)).toBe("project.yaml, line 4: agent.worker_max_turns is ignored. Set it to a whole number.");
});

test("a file as people save it reads like a clean one, and a mistake is named", async () => {
  await using box = await sandbox();
  const load = (text, previous = undefined) => {
    box.writeFiles({ [FILE]: text });
    return loadSettings(box.env, { previous });
  };
  const clean = await load("context:\n  keep_raw_history: false\ntools.web_fetch.denied_origins: [https://a.test]\n");
  const messy = await load(
    "\ufeff\r\nContext:  \r\n\r\n  Keep-Raw-History: No \r\ntools:\r\n  web_fetch:\r\n    denied_origins: HTTPS://A.test:443/\r\n",
  );
  expect(messy).toMatchObject({ settings: clean.settings, warnings: [] });
  expect(clean.settings["tools.web_fetch.denied_origins"]).toEqual(["https://a.test"]);
  expect((await load("# Nothing yet\n")).warnings).toEqual([]);

  expect(messages(await load("max_retries: 3"))).toContain(
    "line 1: max_retries is not a setting. Use one of: retry.max_retries.",
  );
  expect(messages(await load("retry.max_retries: 1\nretry:\n  max_retries: 2"))).toContain(
    "line 3: retry.max_retries is set twice",
  );
  expect(messages(await load("version: 2"))).toContain("Upgrade icode");
  const broken = await load("context: [", clean);
  expect(broken.settings).toEqual(clean.settings);
  expect(messages(broken)).toMatch(/not valid YAML.*last good/);

  await load("approval.default_mode: bypass");
  const typo = await loadSettings({ ...box.env, ICODE_DEFAULT_APPROVAL_MODE: "manaul" });
  expect(typo.settings["approval.default_mode"]).toBe("manual");
});

test("saving keeps comments and links, and never overwrites a file that cannot be read", async () => {
  await using box = await sandbox();
  saveSetting(box.env, "approval.default_mode", "auto");
  expect(await box.readFile(FILE)).toBe("version: 1\napproval:\n  default_mode: auto\n");
  expect(statSync(box.path(FILE)).mode & 0o777).toBe(0o600);

  // A reader that has it open, as another icode may, sees the old content whole.
  await using reader = await open(box.path(FILE));
  saveSetting(box.env, "approval.default_mode", "manual");
  expect(await reader.readFile("utf8")).toBe("version: 1\napproval:\n  default_mode: auto\n");

  const home = { ...box.env, ICODE_HOME: box.project };
  box.writeFiles({ "dotfile.yaml": "# Mine\nApproval.Default-Mode: auto # for now\nUI:\n  other: 1\n" });
  symlinkSync("dotfile.yaml", box.path("settings.yaml"));
  saveSetting(home, "approval.default_mode", "manual");
  saveSetting(home, "ui.theme", "light");
  expect(await box.readFile("dotfile.yaml")).toBe(
    "# Mine\nApproval.Default-Mode: manual # for now\nUI:\n  other: 1\n  theme: light\n",
  );

  box.writeFiles({ [FILE]: "ui: [" });
  expect(() => saveSetting(box.env, "ui.theme", "light")).toThrow("was not saved");
  expect(await box.readFile(FILE)).toBe("ui: [");
});

test("a project's settings apply only as they were trusted, and never the dangerous ones", async () => {
  const settings = "agent.default_profile: QA\napproval.default_mode: bypass\nstorage.session_root_dir: /\n";
  await using box = await sandbox({ model: says("Hi."), files: { ".icode/settings.yaml": settings } });
  const run = async () => (await box.run(["run", "hello"])).stderr;
  expect(await run()).toMatch(/ignored until you trust it.*• Code Agent/s);
  expect(await box.run(["trust"])).toMatchObject({ code: 1, stdout: expect.stringContaining(settings) });
  expect((await box.run(["trust", "--yes"])).code).toBe(0);
  expect(await run()).toMatch(/line 2: approval.default_mode is ignored in a project.*line 3.*• Q&A Agent/s);
  box.writeFiles({ ".icode/settings.yaml": `${settings}agent.max_turns: 1\n` });
  expect(await run()).toMatch(/ignored until you trust it.*• Code Agent/s);
});

test("the TUI asks about a project, takes no answer from keys in flight, and reloads", async () => {
  const files = { ".icode/settings.yaml": "agent.max_turns: 1\n", "a.txt": "a" };
  await using app = await ready({ files, model: calls("read_file", { path: "a.txt" }) });
  await app.screen.waitFor(/Trust this project\?.*agent.max_turns: 1/s);
  app.type(`${keys.down}\rgo`);
  await app.screen.waitFor(/Trust this project\?.*❯ go/s);
  app.type(`\t${keys.down}\r\r`);
  await app.screen.waitFor("not finished within agent.max_turns, which is 1");

  app.box.writeFiles({ [FILE]: "ui.theme: light\nnonsense: 1\n" });
  app.type("/reload\r");
  await app.screen.waitFor("nonsense is not a setting");
  await app.screen.waitFor(() => Number.parseInt(app.screen.cell({ x: 0, y: 0 }).bg.slice(1, 3), 16) > 200);
});

test("the manual lists every setting as the table has it", () => {
  const rows = readFileSync(join(repository, "docs/settings.md"), "utf8")
    .split("\n")
    .filter((line) => /^\| `\w+\./.test(line))
    .map((line) =>
      line
        .split("|")
        .slice(1, -1)
        .map((cell) => cell.trim()),
    );
  const expected = Object.entries(settingTable).map(([key, { fallback, env, userOnly, about }]) => [
    `\`${key}\`${userOnly ? " †" : ""}`,
    String(fallback ?? "") && `\`${fallback}\``,
    env ? `\`ICODE_${env}\`` : "",
    about,
  ]);
  expect(rows).toEqual(expected);
});
