// Uses icode, and keeps all that it stored: npx tsx test/formats/capture.ts NAME
// Make a new capture when a format changes. The old ones stay, and must go on opening.
import { isUtf8 } from "node:buffer";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { drive } from "../agent/harness.ts";
import { calls, replies, says } from "../model/index.ts";
import { profileFor } from "../support/sandbox.ts";
import { Server } from "../support/server.ts";
import { emptyPlace, MODEL_URL, project, root } from "./place.ts";

await using box = await emptyPlace();
box.writeFiles({
  [`${root}/home/models/scripted.yaml`]: profileFor(box.model.url, "anthropic", { version: 1 }),
  [`${root}/home/agents/keeper.yaml`]: "version: 1\nname: keeper\ntools:\n  builtins: [filesystem.write, shell]\n",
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

box.model.play([
  replies({ reasoning: "A thought.", text: "The first answer. ".repeat(200) }),
  says("A summary of the first turn."),
  calls("edit_file", { path: "note.txt", old_string: "before", new_string: "after" }),
  calls("bash", { command: "touch made" }),
  says("The second answer."),
]);
const core = await drive(box, { workdir: project }, (event, send) => {
  if (event.type !== "approval") return;
  const remember = event.request.tool === "bash" ? { scope: "project" } : { scope: "session" };
  send({ type: "answer", requestId: event.request.id, approved: true, remember });
});
for (const command of [
  { type: "prompt", text: "The first prompt" },
  { type: "compact", instruction: "" },
  { type: "prompt", text: "The second prompt" },
]) {
  core.send(command);
  await core.idle();
}
core.send({ type: "rename", title: "A kept title" });
await core.close();

const server = new Server(box, { args: ["-C", project] });
await server.start();
const viewer = await server.attach();
await viewer.screen.waitFor("Scripted");
viewer.type("/resume\r");
await viewer.screen.waitFor("A kept title");
viewer.type("/buddy hatch\r");
await viewer.screen.waitFor("Level 1");
await viewer.compose("/buddy name Pip");
await viewer.screen.waitFor("Pip");
viewer.type("\x1b");
const guest = await server.share("suggest");
await viewer.close();
await server.stop();

const files = readdirSync(root, { recursive: true, encoding: "utf8" })
  // Snapshots are only a cache.
  .filter((path) => statSync(join(root, path)).isFile() && !path.startsWith("home/snapshots"))
  .sort()
  .map((path) => {
    const bytes = readFileSync(join(root, path));
    return [
      path,
      isUtf8(bytes) ? bytes.toString().replaceAll(box.model.url, MODEL_URL) : { base64: bytes.toString("base64") },
    ];
  });
const capture = { tokens: { owner: server.token, guest: guest.token }, files: Object.fromEntries(files) };
writeFileSync(new URL(`captures/${process.argv[2]}.json`, import.meta.url), `${JSON.stringify(capture, null, 2)}\n`);
