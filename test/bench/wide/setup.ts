import { rmSync } from "node:fs";
import { agentWith, puppet } from "../../mcp/support.ts";
import { keys } from "../../support/terminal.ts";
import { click } from "../../tui/helpers.ts";
import { ESC, pasted, type Scene, shows } from "./stage.ts";
import { prose } from "./texts.ts";

const { ctrl, down, pageDown, pageUp, right, tab, up } = keys;

export const scenes: Record<string, Scene> = {
  async "first run"(stage, size) {
    const { box } = stage;
    rmSync(box.path("~/.icode/models"), { recursive: true });
    box.model.configure({ models: Array.from({ length: 300 * size }, (_, i) => ({ id: `maker/model-${i}` })) });
    await stage.step("starting", () => stage.open([], "Set up a model"));
    const address = `${box.model.url}/v1`;
    await stage.press("choosing a service", up, up, up, "\r", ctrl("u"), pasted(address), shows(address));
    await stage.press("listing its models", "\r", pasted("k".repeat(100 * size)), "\r", shows("models at"));
    await stage.press("filtering them", down, down, ..."l-29", shows(/\d+ of [\d,]+ models/));
    await stage.press(
      "saving",
      "\r",
      shows((text) => !text.includes("Set up a model")),
    );
  },
  async "MCP servers"(stage, size) {
    const { box } = stage;
    const own = puppet("own", "plain", [`lookup*${50 * size}`]);
    const others = Array.from({ length: 5 * size }, (_, i) => [`other${i}`, { command: "true", args: [prose(100)] }]);
    box.writeFiles({ ...agentWith([own]), ".mcp.json": JSON.stringify({ mcpServers: Object.fromEntries(others) }) });
    const choose = async (label: string, expected: string | RegExp) => {
      while (!stage.app.screen.text().includes(label)) {
        const before = stage.app.screen.text();
        stage.app.wheel("down", { x: 60, y: 20 }, 3);
        await stage.make(shows((text) => text !== before));
      }
      click(stage.app, label);
      await stage.make(shows(expected));
    };
    await stage.open();
    await stage.step("connecting", () => stage.turn("Hello\r"));
    await stage.press(
      "their tools",
      "/runtime\r",
      shows("Model ID"),
      right,
      right,
      shows("own · connected"),
      pageDown,
      ESC,
    );
    await stage.press("their page", "/agents mcp\r", shows("Agent Configuration"), tab, down);
    await stage.step("testing one", () => choose(" Test ", "Connected to puppet"));
    await stage.step("importing", async () => {
      await choose("+ Add Server", "Import from .mcp.json");
      await choose("Import from .mcp.json", /Imported \d+ servers/);
    });
    await stage.press("editing", down, down, pageDown, pageUp, tab);
    await stage.press("saving", ctrl("s"), shows("Saved"));
  },
  async "theme editor"(stage, size) {
    for (let i = 0; i < 10 * size; i++) {
      stage.box.writeFiles({ [`~/.icode/themes/own${i}.yaml`]: `primary: "#${(0x4080c0 + i).toString(16)}"` });
    }
    await stage.step("starting", () => stage.begin());
    await stage.press("the gallery", "\x1b[20~", shows("Themes"), pageDown, pageDown, down);
    await stage.press("typing a colour", "e", shows("Edit theme"), ..."#3366cc");
    await stage.press("the sliders", tab, right, right, tab, keys.left, down, pageDown, pageUp, pageUp);
    await stage.resize("resizing");
    await stage.press("saving", ..."mine", ctrl("s"), shows(/Saved.*mine/));
  },
};
