// One served terminal works turn after turn while viewers come and go: npx tsx test/bench/soak.ts [MINUTES]
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { calls, type Step, says } from "../model/index.ts";
import { startServer } from "../support/server.ts";
import { longMarkdown } from "./markdown.ts";
import { markdownTable } from "./results.ts";

const minutes = Number(process.argv[2] ?? 20);
const SAMPLES = 10;
// A model's pause. It also leaves the machine usable.
const THINK_MS = 400;

let turns = 0;
const turn = (): Step[] => [
  calls("write_file", { path: "notes.txt", content: `Turn ${turns}\n`, overwrite: true }),
  calls("bash", { command: `echo ${turns} >> count.txt; ls` }),
  says(`${longMarkdown().slice(0, 2000)}\n\n\`\`\`\nEnd of turn ${turns}.`),
];
let steps: Step[] = [];
const model: Step = async (reply, request) => {
  await sleep(THINK_MS);
  const isSummary =
    !steps.length || /summar/i.test(request.messages.at(-1)?.role === "user" ? (request.userTexts.at(-1) ?? "") : "");
  await (isSummary ? says("Many turns were worked.") : steps.shift())?.(reply, request);
};

await using server = await startServer({
  model,
  git: true,
  profile: { max_context_tokens: 32_000 },
  env: { ICODE_DEFAULT_APPROVAL_MODE: "bypass" },
});
server.box.model.configure({ forgets: true });

const family = (pid: number | string): string[] => [
  String(pid),
  ...readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").split(" ").filter(Boolean).flatMap(family),
];
const use = (pid: string): string[] => [
  (Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024).toFixed(0),
  String(readdirSync(`/proc/${pid}/fd`).length),
];

const rows: string[][] = [];
const startedMs = Date.now();
while (rows.length < SAMPLES) {
  const viewer = await server.attach({ size: { cols: 100 + (turns % 3) * 20, rows: 40 } });
  await viewer.screen.waitFor("Scripted");
  turns++;
  steps = turn();
  await viewer.compose(`Do turn ${turns}`);
  await viewer.screen.waitFor(new RegExp(`End of turn ${turns}\\..*✓ Done`, "s"), 120_000);
  await viewer.close();
  const elapsed = (Date.now() - startedMs) / 60_000;
  if (elapsed < ((rows.length + 1) * minutes) / SAMPLES) continue;
  const all = family(server.process.child.pid ?? 0);
  const [own = "", ...others] = all;
  const tui = others.find((pid) => readFileSync(`/proc/${pid}/cmdline`, "utf8").includes("icode.cjs")) ?? "";
  rows.push([elapsed.toFixed(1), String(turns), ...use(own), ...use(tui), String(all.length)]);
  console.error(rows.at(-1)?.join(" "));
}
console.log(markdownTable(["Minute", "Turns", "Server, MiB", "Handles", "TUI, MiB", "Handles", "Processes"], rows));
