// Uses icode, and keeps all that it stored: npx tsx test/formats/capture.ts NAME
// Make a new capture when a format changes. The old ones stay, and must go on opening.
import { isUtf8 } from "node:buffer";
import { readdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { drive } from "../agent/harness.ts";
import { guarded, redirectOf } from "../mcp/guarded.ts";
import { calls, replies, says } from "../model/index.ts";
import { profileFor } from "../support/sandbox.ts";
import { Server } from "../support/server.ts";
import { emptyPlace, MODEL_URL, PIXEL, project, root } from "./place.ts";

await using box = await emptyPlace();
box.writeFiles({
  [`${root}/home/models/scripted.yaml`]: profileFor(box.model.url, "anthropic", { version: 1, vision: true }),
  [`${root}/home/agents/keeper.yaml`]: `version: 1
name: keeper
tools:
  builtins: [filesystem.write, shell]
extensions: [decision_memory, diary, noisy]
sub_agents:
  agents: [{ profile: Explore }]
`,
  [`${root}/home/models.json`]: JSON.stringify({
    version: 1,
    providers: { local: { api: "openai-compatible", baseUrl: box.model.url, models: ["small"] } },
  }),
  [`${root}/home/hooks/hooks.yaml`]: `version: 1
hooks:
  - id: remind
    event: user_prompt_submit
    run:
      shell: echo '{"system_reminder":"From the hook"}' > "$ICODE_HOOK_RESULT"
`,
  [`${root}/home/extensions/noisy.js`]: 'export const register = ({ context }) => context("noise", () => "Noise");',
  [`${root}/home/extensions/diary.js`]: `export function register({ tool, context }) {
  const execute = ({ storage }) => {
    for (const scope of ["global", "project"]) storage.saveConfig({ scope }, scope);
    storage.saveArtifact("page.txt", "artifact");
  };
  tool({ name: "keep", description: "Saves", requiresApproval: false, execute });
  context("kept", ({ storage }) =>
    ["Diary:", storage.loadConfig("global").scope, storage.loadConfig().scope, storage.loadArtifact("page.txt")].join(" "));
}
`,
  // A library this small would not start one by itself.
  [`${root}/home/sessions/latest.txt`]: "",
  [`${project}/dot.png`]: Buffer.from(PIXEL, "base64"),
  [`${root}/home/settings.yaml`]: "version: 1\nui:\n  theme: plum\n",
  [`${root}/home/themes/plum.yaml`]: 'version: 1\nprimary: "#c080ff"\nbackground: "#201028"\n',
  [`${root}/home/workflows/pair.js`]: `import { existsSync, appendFileSync } from "node:fs";
import { WorkflowBuilder } from "icode/workflows";
const builder = new WorkflowBuilder("Pair");
const first = builder.code("first", () => (appendFileSync("first-ran", "x"), "one"));
const second = builder.code("second", ({ text }) => { if (!existsSync("mended")) throw new Error("Not yet"); return text + " two"; });
builder.edge(first, second);
builder.start(first);
builder.output(second);
export const workflow = builder.build();
`,
  [`${project}/.icode/settings.yaml`]: "agent.default_profile: keeper\n",
  [`${project}/note.txt`]: "before\n",
});
await box.run(["trust", "--yes"], { cwd: project });
await box.run(["workflow", "run", "pair", "--trust"], { cwd: project });

const mcp = await guarded(box);
const login = box.spawn(["mcp", "login", mcp.url]);
login.child.stdin.write(`${await redirectOf(/http\S+/.exec(await login.waitFor("Paste"))[0])}\n`);
await login.exited;

box.model.play([
  calls("remember_decision", { topic: "storage", decision: "Use plain files." }),
  calls("keep"),
  calls("Explore", { prompt: "Look around" }),
  says("The sub-agent's answer."),
  replies({ reasoning: "A thought.", text: "The first answer. ".repeat(200) }),
  says("A summary of the first turn."),
  calls("edit_file", { path: "note.txt", old_string: "before", new_string: "after" }),
  calls("bash", { command: "touch made" }),
  says("The second answer."),
  says("An answer that was rolled back."),
]);
const core = await drive(box, { workdir: project }, (event, send) => {
  if (event.type !== "approval") return;
  const remember = event.request.tool === "bash" ? { scope: "project" } : { scope: "session" };
  send({ type: "answer", requestId: event.request.id, approved: true, remember });
});
core.send({ type: "switch_extension", id: "noisy", on: false });
for (const command of [
  { type: "prompt", text: "The first prompt" },
  { type: "compact", instruction: "" },
  { type: "prompt", text: "The second prompt", files: ["dot.png"] },
  { type: "prompt", text: "A prompt that was rolled back" },
  ...[{ last: 1 }, "redo", { last: 1 }].map((to) => ({ type: "undo", to, files: "own" })),
]) {
  core.send(command);
  await core.idle();
}
for (const agent of ["QA", "keeper"]) core.send({ type: "set_agent", agent });
core.send({ type: "list_sessions", ticket: 1 });
await core.next("answer");
core.send({ type: "rename", title: "A kept title" });
await core.close();

const server = new Server(box, { args: ["-C", project] });
await server.start();
const viewer = await server.attach();
await viewer.screen.waitFor("Scripted");
viewer.type("/resume\r");
await viewer.screen.waitFor("A kept title");
// The record of running commands lasts only while one runs.
viewer.type("!sleep 1; cp ~/home/sessions/*/commands.json ~ && echo $((6 * 7))nd\r");
await viewer.screen.waitFor("42nd");
viewer.type("/buddy hatch\r");
await viewer.screen.waitFor("Level 1");
await viewer.compose("/buddy name Pip");
await viewer.screen.waitFor("Pip");
viewer.type("\x1b");
await viewer.screen.waitFor(/^(?!.*Level 1)/s);
viewer.type("An unsent draft");
await viewer.screen.waitFor("An unsent draft");
const guest = await server.share("suggest");
await viewer.close();
await server.stop();

const sessionId = core.events.find(({ type }) => type === "opened").session.id;
renameSync(`${root}/commands.json`, `${root}/home/sessions/${sessionId}/commands.json`);

const files = readdirSync(root, { recursive: true, encoding: "utf8" })
  .filter((path) => statSync(join(root, path)).isFile())
  .sort()
  .map((path) => {
    const bytes = readFileSync(join(root, path));
    return [
      path,
      isUtf8(bytes) ? bytes.toString().replaceAll(box.model.url, MODEL_URL) : { base64: bytes.toString("base64") },
    ];
  });
const tokens = { owner: server.token, guest: guest.token, mcp: mcp.valid.access };
const capture = { tokens, mcpUrl: mcp.url, sessionId, files: Object.fromEntries(files) };
writeFileSync(new URL(`captures/${process.argv[2]}.json`, import.meta.url), `${JSON.stringify(capture, null, 2)}\n`);
