import { readdirSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { fails, says } from "../model/index.ts";
import { apiKey } from "../support/sandbox.ts";
import { keys } from "../support/terminal.ts";
import { holds, ready } from "../tui/helpers.ts";
import { ESC, F4, hands, roomy, SAVE } from "./helpers.ts";

const FILE = "~/.icode/models/scripted.yaml";

test.concurrent("by keyboard on a small screen: rows, faults, Test, and a save that keeps the user's lines", async () => {
  await using app = await ready({ cols: 60, rows: 20, model: [says("Hi"), says("Cooler."), holds("Slow").step] });
  const { screen, press, close } = hands(app);
  const written = `# Mine\n${await app.readFile(FILE)}notes: 0123 # not icode's\n`;
  app.box.writeFiles({ [FILE]: written });
  await press("/models\r", /Model Configuration.*OpenAI API Key +•••/s);
  await press("t", /✓ It answered in .* s: Hi/);

  await press(`${keys.down.repeat(15)}\rX-Api-Token\ttyped-header-secret`, /X-Api-Token +•{19}/);
  await press(`${keys.down.repeat(2)}\rmax_tokens\t5${SAVE}`, /Chat Options row 1: max_tokens cannot be set/);
  await press(`${keys.ctrl("u")}extra_body\t${keys.ctrl("u")}{"seed": 1,}${SAVE}`, "starts like JSON");
  expect(await app.readFile(FILE)).toBe(written);
  await press(`\t${keys.backspace.repeat(2)}}${keys.ctrl("q")}`, "Scripted has changes that are not saved");
  await press(`\r${SAVE}`, "Saved.");
  expect(await app.readFile(FILE)).toBe(
    `${written}http_headers:\n  X-Api-Token: typed-header-secret\nchat_options:\n  extra_body:\n    seed: 1\n`,
  );
  expect(statSync(app.box.path(FILE)).mode & 0o777).toBe(0o600);
  await close();
  await press("hello\r", "Cooler.");
  expect(app.model.requests[1]).toMatchObject({ body: { seed: 1 }, headers: { "x-api-token": "typed-header-secret" } });

  await press(`${F4}\t 2`, "Unsaved changes");
  app.box.writeFiles({ [FILE]: `${written}stream: false\n` });
  await press(SAVE, "The file has changed since");
  expect(await app.readFile(FILE)).toBe(`${written}stream: false\n`);
  await press(ESC, "Keep editing");
  await press(`${keys.up}\r`, "Ask, or describe");
  expect(screen.text()).not.toContain("Scripted 2");
  // A test that is still waiting does not keep icode from ending.
  await press(`${F4}t`, "Sending a short message");
  await app.model.waitForRequest(3);
  app.type(keys.ctrl("q"));
  expect((await app.exited).code).toBe(0);
  for (const secret of [apiKey.slice(0, 11), "header-secret"]) expect(app.output).not.toContain(secret);
});

test.concurrent("by mouse: new, the server's list, the caching reminder, clone, switch and delete", async () => {
  const turn = holds("Thinking it over.");
  const files = { "~/.icode/models/torn.yaml": "name: [" };
  await using app = await ready({ ...roomy, files, model: [fails(401), turn.step] });
  const { screen, press, click, fill, close } = hands(app);
  app.model.configure({ models: [{ id: "other" }, { id: "claude-x", max_model_len: 32768 }] });
  await click("F4 Models", "Model Configuration");
  await click("torn", /not valid YAML.*Read-only/s);
  await click(" New ", "New profile");
  await fill("Profile Name", "SCRIPTED");
  await press(SAVE, "Profile Name is taken");
  await fill("Profile Name", "A Claude");
  await fill("OpenAI Base URL", `${app.model.url}/v1`);
  await fill("OpenAI API Key", "sk-another-0123456789");
  await click("List", "32,768 tokens");
  await click("claude-x", /OpenAI Model +claude-x.*Window +32768/s);
  await click("Test ", /✗ .*key/);
  await click("OpenAI   ", "Ollama");
  await click("Anthropic", "Anthropic Model");
  await click(" Save ", "Prompt Caching Is Off");
  await click("Add and Save", "Saved.");
  expect(await app.readFile("~/.icode/models/a-claude.yaml")).toMatch(/extra_body:\s+cache_control:\s+type: ephemeral/);
  // It sorts first, and must not become the default for that.
  expect(await app.readFile("~/.icode/settings.yaml")).toContain("active: scripted");
  await fill("Max Output Tokens", "4,000");
  await press(SAVE, /Max Output Tokens +4000.*Saved\./s);

  await close();
  await click("Scripted", /Switch model.*A Claude/s);
  await click("A Claude", "Code Agent · A Claude");
  await press(F4, "● A Claude");
  await click("Clone ", /Profile Name +A Claude copy/);
  await click("● A Claude", "a-claude.yaml");
  await click("Delete ", "Delete A Claude?");
  await press(`${keys.down}\r`, "● Scripted");
  expect(readdirSync(app.box.path("~/.icode/models"))).toEqual(["a-claude-copy.yaml", "scripted.yaml", "torn.yaml"]);
  await close();

  await press("go\r", "Thinking it over.");
  await press(`${F4}n\tzzz${SAVE}`, /› Profile Name.*The agent is working.*Read-only/s);
  expect(screen.text()).not.toMatch(/zzz|New profile/);
  turn.release();
  await screen.waitForGone("Read-only");
  expect(app.output).not.toContain("sk-another");
});
