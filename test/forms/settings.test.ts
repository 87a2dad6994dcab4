import { expect, test } from "vitest";
import { calls, fails, says } from "../model/index.ts";
import { apiKey, sandbox } from "../support/sandbox.ts";
import { keys } from "../support/terminal.ts";
import { ready } from "../tui/helpers.ts";
import { ESC, F6, F10, hands, roomy } from "./helpers.ts";

const FILE = "~/.icode/settings.yaml";

test.concurrent("each setting is saved at once, says when it applies, and shows what overrides it", async () => {
  const files = {
    [FILE]: "# Mine\nui.chat.show_thinking: yes # always\n",
    ".icode/settings.yaml": "agent.max_turns: 7",
  };
  await using box = await sandbox({ files, env: { ICODE_MAX_RETRIES: "2" } });
  await box.run(["trust", "--yes"]);
  await using app = await ready({ box, ...roomy });
  const { screen, press, click, fill } = hands(app);
  await press("/settings security\r", /› Default approval mode.*Applies after a restart/s);
  expect(await press("\r", "Auto")).not.toMatch(/^.{20,}│ +Bypass/im);
  await press(`${keys.down.repeat(3)}\r`, "Saved. Applies after a restart.");
  await fill("Approval timeout", "soon\r");
  await screen.waitFor("Not saved. Enter a whole number");
  await press(ESC, "could not be saved");
  await press(`\r${keys.ctrl("u")}90\r`, "Saved. Applies now.");
  await fill("Denied origins", "https://A.example, https://b.example/");
  await click("Models & Agents", /Requests per prompt +7 +project.*Retries +2 +env/s);
  await click("Retries", "Set by ICODE_MAX_RETRIES");
  await press(`5${keys.pageDown.repeat(3)}`, "Web search");
  await fill("API Key", "search-key-0123456789\r");
  await screen.waitFor(/API Key +•{21}.*Saved/s);
  await press(keys.pageDown, "Notify when");
  await press(keys.pageDown, "Appearance");
  await click("Show thinking", "› Show thinking");
  await press(" ", /Show thinking +○ Off/);
  expect(await app.readFile(FILE)).toBe(`# Mine
# always
approval:
  default_mode: auto
  timeout_seconds: 90
tools:
  web_fetch:
    denied_origins:
      - https://a.example
      - https://b.example
  web_search:
    provider:
      api_key: search-key-0123456789
`);
  await click("Follow the system", "简体中文");
  await click("简体中文", /设置.*模型与智能体/s);

  box.writeFiles({ [FILE]: "ui: [" });
  await press(`${keys.down.repeat(2)} `, "was not saved");
  expect(await app.readFile(FILE)).toBe("ui: [");
  expect(app.output).not.toContain("search-key");
});

test.concurrent("Runtime Details shows what is loaded, and Logs what has happened", async () => {
  const model = [fails(503), calls("read_file", { path: `${apiKey}.txt` }), says("Not there.")];
  await using app = await ready({ ...roomy, model, files: { "AGENTS.md": "Be good." } });
  const { screen, press, click, close } = hands(app);
  await press("/details\r", /Runtime Details.*Model ID +scripted-model.*Code Agent/s);
  await close();
  await click(" tools", /filesystem\.write.*edit_file.*sub_agent.*explore_agent/s);
  expect(screen.text()).not.toContain("compress_context");
  await close();
  await click("memory file", /AGENTS\.md ─+.*AGENTS\.md/s);
  await close();

  await press("go\r", "Retry 1/");
  await press(`\r${F6}`, /Logs.*retry +1 of 10.*tool +failed in \d+ ms: read_file \[secret\]\.txt.*turn +done/s);
  expect(await press("\t", /━━━━━━━━━━─/)).not.toContain("done in");
  await press(F10, "Appearance");
  await close();
  expect(app.output).not.toContain(apiKey);
});
