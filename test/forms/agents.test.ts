import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { says } from "../model/index.ts";
import { keys } from "../support/terminal.ts";
import { ready } from "../tui/helpers.ts";
import { ESC, F2, hands, roomy, SAVE } from "./helpers.ts";

test.concurrent("a new agent is checked, used, bound to a model, renamed and deleted", async () => {
  await using app = await ready({ ...roomy, model: [says("Reviewed.")], files: { "notes/style.md": "Use tabs." } });
  const { screen, press, click, fill, close } = hands(app);
  await press(F2, /Agent Configuration.*● Code Agent/s);
  await press("n", "New agent");
  await press(`-bad${SAVE}`, "Name must start with a letter or digit");
  await press(`${keys.ctrl("u")}qa${SAVE}`, "Display Name cannot be empty");
  await press(`Reviewer\tReviews${SAVE}`, "Instructions cannot be empty");
  await press(`Be kind.\rBe brief.${SAVE}`, "Name is taken by another agent");
  await press(`${keys.ctrl("u")}rev`, /Name +rev/);
  await click("Use the active model", /Model profile +Scripted/);
  await click("Tools", "Built-in tools");
  await click("Search files", "› Search files");
  await press(" ", /Search files +● On/);
  await click("Sub-agents", "Max total concurrency");
  await click("+ Add", "Add a sub-agent");
  await press(`${keys.down.repeat(2)}\r`, /Agent +Explore/);
  await click("Memory", "+ Add File");
  await click("+ Add File", "Browse");
  await press(`a.pdf${SAVE}`, "Files row 1: must be a .md or .txt file");
  await click("Browse", "notes/");
  await press("not\r", "style.md");
  await click("style.md", "notes/style.md");
  await press(SAVE, "Saved.");
  expect(parse(await app.readFile("~/.icode/agents/rev.yaml"))).toEqual({
    ...{ version: 1, name: "rev", display_name: "Reviewer", description: "Reviews" },
    instructions: "Be kind.\nBe brief.",
    model: { profile_id: "scripted" },
    tools: { builtins: ["search"] },
    memory: { files: ["notes/style.md"] },
    sub_agents: { agents: [{ profile: "Explore" }] },
  });
  await close();

  await click("Code Agent", "Switch agent");
  await click("Reviewer", "Reviewer · Scripted");
  await click("Scripted", "Reviewer is bound to the model Scripted");
  await press("look\r", /Reviewed\..*Done/s);
  expect(app.model.requests[0].system).toMatch(/Be kind\.\nBe brief\..*Use tabs\./s);

  app.box.writeFiles({ "~/.icode/settings.yaml": "agent.default_profile: rev\n" });
  await press("/config basic\r", "› Name");
  await press(`iewer${SAVE}`, "reviewer.yaml");
  expect(existsSync(app.box.path("~/.icode/agents/rev.yaml"))).toBe(false);
  expect(await app.readFile("~/.icode/settings.yaml")).toBe("agent.default_profile: reviewer\n");

  await click("Code Agent", /Display Name +Code Agent/);
  await click("Sub-agents", "general_agent");
  await click("+ Add", "Add a sub-agent");
  await press(`${keys.down}\r${SAVE}`, "Saved.");
  await click("● Reviewer", "reviewer.yaml");
  await press("d", "It is a sub-agent of Code Agent");
  await click("Code Agent", "Code.yaml");
  await press(`r${keys.down}\r`, "Save to apply the reset");
  await press(`${SAVE}`, "Saved.");
  expect(existsSync(app.box.path("~/.icode/agents/Code.yaml"))).toBe(false);
  await click("● Reviewer", "reviewer.yaml");
  await press("d", "Delete Reviewer?");
  await press(`${keys.down}\r`, "● Code Agent");
  await close();
  expect(screen.text()).toContain("Code Agent · Scripted");
  expect(await app.readFile("~/.icode/settings.yaml")).toContain("Code");
  await press("/agent nothing\r", 'There is no tab "nothing"');
  await press("/agents subagents\r", "› Max total concurrency");
  await fill("Max total concurrency", "99");
  await press(SAVE, "must be a whole number from 1 to 32");
});

test.concurrent("a built-in agent keeps its name, a clone waits for Save, and a reset keeps memory", async () => {
  const mine = "name: QA\ndescription: Mine\ninstructions: Shout.\nmemory:\n  files: [RULES.md] # ours\n";
  await using app = await ready({ cols: 60, rows: 20, files: { "~/.icode/agents/QA.yaml": mine } });
  const { screen, press } = hands(app);
  await press(`${F2}${keys.right}\t\tx\t!`, /Name +QA +.*Display Name +QA!/s);
  await press(`${keys.up.repeat(3)}${keys.left}`, "QA! has changes");
  await press(`${keys.up}\r`, /Name +Code/);
  await press("c", /Name +Code-copy.*Code Agent copy.*Unsaved changes/s);
  await press(ESC, "Keep editing");
  await press(`${keys.up}\r`, "Ask, or describe");
  expect(existsSync(app.box.path("~/.icode/agents/Code-copy.yaml"))).toBe(false);

  await press(`${F2}${keys.right}r${keys.down}\r`, "Save to apply the reset");
  await press(SAVE, "Saved.");
  const reset = await app.readFile("~/.icode/agents/QA.yaml");
  expect(reset).toContain("files: [RULES.md] # ours");
  expect(parse(reset)).toMatchObject({ display_name: "Q&A Agent", tools: { shell_filter: { preset: "read_only" } } });
  await press(`r${keys.down}\r`, "It is already as it comes");
  expect(screen.text()).not.toContain("Unsaved");
  await press(ESC, "Ask, or describe");
  await press("/agents compaction\r", "Last Words Supplement");
});
