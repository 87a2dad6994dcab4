import { expect, test } from "vitest";
import { calls, says } from "../model/index.ts";
import { sandbox } from "../support/sandbox.ts";
import { keys } from "../support/terminal.ts";
import { click, ready, typed } from "../tui/helpers.ts";
import { guarded, redirectOf } from "./guarded.ts";
import { agentWith, notes, puppet } from "./support.ts";

test("importing, testing and signing in from the form, then a skill's command and the details", async () => {
  await using box = await sandbox({
    env: { DB_KEY: "database-key-1234" },
    files: {
      ...agentWith([]),
      "~/.icode/skills/review/SKILL.md": "---\nname: review\ndescription: Looks for faults.\n---\nLook.",
    },
    model: [calls("load_skill", { name: "review" }), calls("whoami"), says("Reviewed.")],
  });
  const { url } = await guarded(box);
  const { command, args } = puppet("", "plain", ["lookup"]);
  const env = { NOTES: box.path("~/notes"), dbKey: "$" + "{DB_KEY}" };
  const mcpServers = { local: { command, args, env }, team: { type: "http", url }, old: { type: "sse", url } };
  box.writeFiles({ ".mcp.json": `\uFEFF${JSON.stringify({ mcpServers })}` });
  await using app = await ready({ box, cols: 120, rows: 40 });
  const press = async (label, expected) => {
    for (let before = ""; !app.screen.text().includes(label); ) {
      before = app.screen.text();
      app.wheel("down", { x: 60, y: 20 }, 3);
      await app.screen.waitFor((text) => text !== before);
    }
    click(app, label);
    return app.screen.waitFor(expected);
  };

  await typed(app, "/agents mcp\r", "+ Add Server");
  await press("+ Add Server", "Import from .mcp.json");
  await press("Import from .mcp.json", /Imported 2 servers/);
  expect(notes(box)).toEqual([]);
  await press(" Test ", /Tools \(1\): lookup[\s\S]*Connected to puppet 1.0/);
  await press("Sign In", "Copy Address");
  const copied = /\]52;c;([\w+/=]+)/.exec(app.output)[1];
  app.paste(await redirectOf(atob(copied)));
  await typed(app, keys.enter, "Signed in.");
  await typed(app, keys.ctrl("s"), "Saved");
  expect(await box.readFile("~/.icode/agents/Code.yaml")).toMatch(/dbKey: ["']\{\{DB_KEY\}\}/);
  app.type(keys.escape);
  await app.screen.waitForGone("Agent Configuration");

  await typed(app, "/rev", "Looks for faults.");
  await typed(app, "iew the change\r", 'This goes to the MCP server "team"');
  await typed(app, "y", "Reviewed.");
  expect(box.model.requests[0].userTexts[0]).toContain("/review the change");
  await typed(app, "/runtime\r", "Model ID");
  await typed(app, keys.right.repeat(2), /local · connected[\s\S]*lookup[\s\S]*team · connected[\s\S]*whoami/);
  await typed(app, keys.right, /~\/.icode\/skills[\s\S]*review +Looks for faults/);
});
