import { inSession, plant } from "../../library/plant.ts";
import { calls, replies, says } from "../../model/index.ts";
import { profileFor } from "../../support/sandbox.ts";
import { keys } from "../../support/terminal.ts";
import { LAST_WORDS, longLog } from "../long-log.ts";
import { ESC, type Scene, shows } from "./stage.ts";
import { chinese, flowchart, lines, prose } from "./texts.ts";

const { down, tab, pageDown, pageUp } = keys;
const BROWSE = [down, tab, down, pageDown];

const DIALOGS = {
  "/agents basic": "Agent Configuration",
  "/models": "Model Configuration",
  "/settings general": "Settings",
  "/runtime": "Runtime Details",
  "/extensions": "Extensions",
};

const workflow = (nodes: number) => `import { WorkflowBuilder } from "icode/workflows";
const w = new WorkflowBuilder("Chain");
let last = w.code("first", () => "hi");
w.start(last);
for (let i = 1; i < ${nodes}; i++) w.edge(last, (last = w.code("n" + i, (value) => value)));
w.output(last);
export const workflow = w.build();`;

export const scenes: Record<string, Scene> = {
  async "many profiles"(stage, size) {
    const { box } = stage;
    for (let i = 0; i < 10 * size; i++) {
      box.writeFiles({
        [`~/.icode/models/z${i}.yaml`]: profileFor(box.model.url, undefined, { name: `Scripted ${i}` }),
        [`~/.icode/agents/Agent${i}.yaml`]: JSON.stringify({ name: `Agent${i}`, instructions: prose(2000) }),
        [`~/.icode/skills/skill${i}/SKILL.md`]: `---\nname: skill${i}\ndescription: ${prose(200)}\n---\n${prose(2000)}`,
      });
    }
    box.writeFiles({
      "~/.icode/skills/skill2/references/notes.md": prose(50_000 * size),
      "~/.icode/skills/skill2/scripts/count.sh": `seq ${10_000 * size}`,
      "AGENTS.md": prose(5000 * size),
      "~/.icode/workflows/chain.ts": workflow(20 * size),
    });
    await stage.step("starting", () => stage.open(["--model", "scripted"]));
    await stage.turn("Hello\r");
    await stage.press("the list of commands", "/", "s", "k", down, keys.ctrl("c"));
    const skill = "skill2";
    const uses = [
      calls("load_skill", { name: skill }),
      calls("read_skill_resource", { skill, resource: "references/notes.md" }),
      calls("run_skill_script", { skill, script: "scripts/count.sh" }),
    ];
    await stage.step("a skill", () => stage.turn("/skill1 go\r", ...uses));
    for (const [command, title] of Object.entries(DIALOGS)) {
      await stage.press(command, `${command}\r`, shows(`─ ${title}`), ...BROWSE, ESC);
    }
    await stage.press("F9", "\x1b[20~", shows("Themes"), down, down, ESC);
    await stage.press(
      "/help",
      "/help\r",
      shows("Manual"),
      ...BROWSE,
      "/",
      ..."e mod",
      down,
      "\r",
      pageDown,
      ESC,
      ESC,
      ESC,
    );
    await stage.press("/man", "/man rollback\r", pageDown, ESC);
    await stage.press("/buddy", "/buddy hatch\r", ESC);
    await stage.press("/theme", "/theme\r", down, "\r");
    await stage.press("/approval", "/approval auto\r");
    await stage.press("/model", "/model z7\r", shows("Scripted 7"));
    await stage.press("/use-agent", "/use-agent Agent7\r", shows("Agent7 ·"));
    await stage.press("/reload", "/reload\r");
    await stage.press("/language", "/language zh-Hans\r", shows("发送"), "/language en\r", shows("Send"));
    await stage.press("/workflow", "/workflow chain\r", shows("first"), down, down, pageDown);
  },
  async "many turns"(stage, size) {
    stage.script();
    const { stdout } = await stage.box.run(["run", "--json", "Hello"]);
    const id = JSON.parse(stdout).session_id;
    const log = inSession(id, "log.jsonl");
    stage.box.writeFiles({ [log]: longLog(stage.box.path(log), 1000 * size) });
    await stage.step("resuming", () => stage.open(["--session", id], LAST_WORDS));
    await stage.step("a turn", () =>
      stage.turn("Go\r", calls("write_file", { path: "notes.txt", content: "harbour" })),
    );
    await stage.press("/diff", "/diff\r", shows("─ Changes"), shows("harbour"), ESC);
    await stage.press("/find", `/find part ${500 * size - 1} of\r`, shows(`❯ Describe part ${500 * size - 1} of`), ESC);
    await stage.press("/copy", "/copy user all\r", shows("to the clipboard"));
    await stage.press("/fork", "/fork\r", shows("Forked as"), ESC);
    await stage.press("/rollback", "/rollback\r", shows("─ Rollback"), keys.home, shows("notes.txt"), ESC);
    await stage.press("/rollback 1", "/rollback 1\r", shows("Rolled back"), keys.ctrl("c"));
    await stage.press("/redo", "/redo\r", shows("Brought back"));
  },
  async "long session"(stage, size) {
    const { box } = stage;
    plant(box, 200 * size);
    await stage.begin();
    const missing = (i: number) => ({ name: "read_file", args: { path: `${i}/${chinese(60)}` } });
    const round = replies({ text: prose(2000), calls: Array.from({ length: 20 }, (_, i) => missing(i)) });
    await stage.step("many calls", () => stage.turn("Go\r", ...Array(5 * size).fill(round)));
    const job = calls("bash", { command: `(seq -f '%g ${prose(300)}' ${300 * size}; sleep 60) &` });
    await stage.turn("Go\r", replies({ text: flowchart(12 * size), calls: [missing(0)] }), job);
    await stage.press("/background", "/background\r", shows("Sentence"), pageUp, "s", shows(/pid \d+ +Ended/), ESC);
    await stage.press("/diagram", "/diagram\r", shows("Step"), pageDown, keys.right, "s", ESC);
    await stage.press("/fold", "/fold\r", pageUp, "/fold\r");
    await stage.press("/find", "/find nowhere\r", shows("No match"), ESC);
    await stage.press("/copy", "/copy all\r", shows("to the clipboard"));
    await stage.press("/logs", "/logs\r", shows("Logs"), pageUp, pageUp, ESC);
    await stage.press("the sidebar", tab, down, keys.right, keys.right, keys.right, ESC);
    await stage.press("/rename", "/rename\r", shows("Session title"), "Harbour\r");
    await stage.press("/fork", "/fork\r", shows("Forked as"), ESC);
    await stage.press(
      "/sessions",
      "/sessions\r",
      shows("Page 1 of"),
      pageDown,
      "needle150!",
      shows("1 session "),
      ESC,
      ESC,
    );
    await stage.press(
      "/new",
      "/new\r",
      shows((text) => !text.includes("Harbour")),
    );
    await stage.press("/resume", "/resume\r", shows("Ended 3."));
    box.model.play(says(lines(50, () => prose(100))));
    await stage.press("/compact", "/compact\r", shows(/Compressed|Compacted/i));
    await stage.press("/clear", "/clear\r", shows("Delete this session?"), down, "\r");
    await stage.step("/exit", () => Promise.all([stage.app.type("/exit\r"), stage.app.exited]));
  },
};
