import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { availableParallelism, cpus, loadavg, tmpdir } from "node:os";
import { agents as adapters, FLOOR } from "./agents.ts";
import { onePrompt, toolLoop } from "./headless.ts";
import { peerPath } from "./install.ts";
import { resumeAndResize, withSession } from "./long-session.ts";
import type { Options, PartName } from "./options.ts";
import { openLink } from "./page.ts";
import { runOwnParts } from "./parts/index.ts";
import { stopStarted } from "./processes.ts";
import { detailTable, type Metric, type Results, ranking, type Sample, spread } from "./results.ts";
import { bareServer, servers as serverAdapters } from "./servers.ts";
import { addedDelay, type Server, wireAndReattach } from "./serving.ts";
import { type Agent, setUpAgent } from "./subject.ts";
import { type Group, LONG_SESSION, SHORT_SESSION, targetTable } from "./targets.ts";
import { idleThenStream, launch, openSettled, streamReply, typeWhileStreaming } from "./tui.ts";

const options: Options = JSON.parse(process.argv[2] ?? "");
const settleMs = options.quick ? 1500 : 5000;
const results: Record<Group, Results> = { agents: {}, long: {}, serving: {} };
const load: number[] = [];

const chosen = (name: string): boolean => name === "icode" || options.with.includes(name);
const peersFor = (name: string): string | undefined => (name === "icode" ? undefined : options.peers);
const icode = await setUpAgent("icode");
const peers = await Promise.all(
  options.with.filter((name) => name in adapters).map((name) => setUpAgent(name, options.peers)),
);
const floor = await setUpAgent(FLOOR);
const agents = [icode, floor, ...peers];
const headless = agents.filter((agent) => agent.headless);
const sessions = options.only.some((part) => part.startsWith("long-"))
  ? [await withSession(LONG_SESSION, 10_000), await withSession(SHORT_SESSION, 2)]
  : [];
const servers = Object.entries(serverAdapters)
  .filter(([name]) => chosen(name))
  .map(([name, adapter]): Server => {
    const folder = peersFor(name);
    return { ...adapter, name, folder: folder ?? tmpdir(), path: folder ? peerPath(folder) : icode.box.env.PATH };
  });
const floored = [...servers, { ...bareServer, name: FLOOR, folder: tmpdir(), path: icode.box.env.PATH }];

/** What a server runs: icode and bare Node serve icode, and the others serve the best peer on that row, or else the usual best. */
function agentBehind(server: Server, metric: Metric, usual: string): Agent {
  const names = ["icode", FLOOR].includes(server.name)
    ? []
    : [...ranking(results.agents, metric).map(({ name }) => name), usual];
  return names.flatMap((name) => peers.filter((peer) => peer.name === name))[0] ?? icode;
}

/** Also takes first-run work, such as migrations and caches, out of the measurements that follow. */
async function prepare(agent: Agent): Promise<Sample> {
  await launch(agent);
  await stopStarted();
  if (agent.headless) await onePrompt(agent);
  const { stdout } = await agent.box.run(["--version"], { command: [agent.bin] });
  const kiB = Number.parseInt(execFileSync("du", ["-sk", agent.modules], { encoding: "utf8" }), 10);
  return { version: /\d+\.\d+\.\d+/.exec(stdout)?.[0], installed: kiB / 1024 };
}

/** Interleaved: each round runs every subject once, so that a change in the machine's load hits them all. */
async function part<Subject extends { name: string }>(
  name: PartName | "prepare",
  [fullRuns, quickRuns]: [number, number],
  [group, subjects]: [Group, Subject[]],
  trial: (subject: Subject) => Promise<Sample>,
): Promise<void> {
  if (name !== "prepare" && !options.only.includes(name)) return;
  const runs = Math.min(options.quick ? quickRuns : fullRuns, options.runs ?? fullRuns);
  for (let round = 1; round <= runs; round++) {
    load.push(loadavg()[0] ?? 0);
    for (const subject of subjects) {
      console.error(`${process.uptime().toFixed(0).padStart(4)} s  ${name} ${round}/${runs}: ${subject.name}`);
      const sample = await trial(subject).catch((error: Error): Sample => {
        console.error(error.message);
        process.exitCode = 1;
        return { failed: name };
      });
      await stopStarted();
      results[group][subject.name] = [...(results[group][subject.name] ?? []), sample];
    }
    if (options.out) writeFileSync(options.out, `${JSON.stringify({ version: 1, load, results })}\n`);
  }
}

await part("prepare", [1, 1], ["agents", agents], prepare);
await part("run", [15, 3], ["agents", headless], onePrompt);
await part("launch", [11, 3], ["agents", agents], launch);
await part("loop", [7, 1], ["agents", headless], toolLoop);
await part("stream", [5, 1], ["agents", agents], (agent) => idleThenStream(agent, settleMs));
await part("typing", [5, 1], ["agents", [icode, ...peers]], (agent) => typeWhileStreaming(agent, settleMs));
await part("long-resume", [7, 3], ["long", sessions], resumeAndResize);
await part("long-stream", [3, 1], ["long", sessions], async (one) =>
  streamReply(one, await openSettled(one, settleMs)),
);
await part("long-typing", [5, 1], ["long", sessions], (agent) => typeWhileStreaming(agent, settleMs));
await part("page", [5, 1], ["serving", floored], (server) => openLink(server, agentBehind(server, "launch", "codex")));
await part("wire", [3, 1], ["serving", servers], (server) =>
  wireAndReattach(server, agentBehind(server, "streamBytes", "claude"), settleMs),
);
await part("echo", [5, 1], ["serving", floored], (server) => addedDelay(server, icode));

const own = await runOwnParts(options.only, { quick: options.quick ?? false });

const nodeOf = ({ box }: Agent): string => execFileSync("node", ["-v"], { env: box.env, encoding: "utf8" }).trim();
const groups = Object.keys(results) as Group[];
const report = [
  ...groups.map((group) => detailTable(results[group])),
  ...groups.map((group) => targetTable(group, results[group])),
  own,
  `icode ran on Node ${nodeOf(icode)}${peers[0] ? `, the peers on ${nodeOf(peers[0])}` : ""}.
${availableParallelism()} cores of ${cpus()[0]?.model}, load average ${spread(load)}, ${process.uptime().toFixed(0)} s.`,
];
// The scripted models are still listening, so the process has to be told to end.
process.stdout.write(`\n${report.filter(Boolean).join("\n\n")}\n`, () => process.exit());
