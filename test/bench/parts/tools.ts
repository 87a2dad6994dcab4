import { execFileSync } from "node:child_process";
import { appendFileSync, writeFileSync } from "node:fs";
import { rgPath } from "@vscode/ripgrep";
import { calls, says } from "../../model/index.ts";
import { type Sandbox, sandbox } from "../../support/sandbox.ts";
import { median } from "../stats.ts";
import { makeTree, NEEDLE } from "../tree.ts";
import type { Figure, Measure } from "./index.ts";

type Call = [tool: string, args: object];

/** Makes each call in one `icode run`. A call's time runs from the model's reply to the next request. */
async function run(
  box: Sandbox,
  steps: Call[],
  between = () => {},
): Promise<{ ms: number[]; peakMb: number; last: string }> {
  const ms: number[] = [];
  let sentAt: number | undefined;
  box.model.play(
    [...steps.map(([tool, args]) => calls(tool, args)), says("Done.")].map((step) => (reply, request) => {
      if (sentAt) ms.push(performance.now() - sentAt);
      between();
      sentAt = performance.now();
      return step(reply, request);
    }),
  );
  const env = { NODE_OPTIONS: `--require ${import.meta.dirname}/../../support/peak-memory.cjs` };
  const { code, stderr } = await box.run(["run", "go"], { env });
  if (code !== 0 || stderr.includes("✗")) throw new Error(stderr);
  const peakMb = (Number(/peak (\d+)/.exec(stderr)?.[1]) * 1024) / 1e6;
  return { ms, peakMb, last: box.model.requests.at(-1)?.toolResults.at(-1) ?? "" };
}

/** The two take turns, so that they share the machine's moods. */
async function besideRipgrep(
  box: Sandbox,
  call: Call,
  flags: string[],
  rounds: number,
): Promise<Omit<Figure, "measure">> {
  const alone: number[] = [];
  const { ms, last } = await run(box, Array(rounds).fill(call), () => {
    const start = performance.now();
    execFileSync(rgPath, [...flags, "."], { cwd: box.project, maxBuffer: 1e8 });
    alone.push(performance.now() - start);
  });
  if (!last.startsWith("package0")) throw new Error(last);
  return { value: median(ms), baseline: { name: "ripgrep alone", value: median(alone) }, atMost: 1.5 };
}

export const measure: Measure = async ({ quick, tiny }) => {
  const [files, megabytes, rounds] = [tiny ? 2000 : 100_000, tiny ? 10 : 1000, quick ? 7 : 15];
  await using box = await sandbox({ files: { "~/small": "a\nb\n" } });
  makeTree(box.project, files);
  const tree = `${files.toLocaleString("en")} files`;
  const figures: Figure[] = [
    {
      measure: `grep in ${tree}, ms`,
      ...(await besideRipgrep(box, ["grep", { pattern: NEEDLE }], ["-n", "-C2", NEEDLE], rounds)),
    },
    {
      measure: `glob *.ts in ${tree}, ms`,
      ...(await besideRipgrep(box, ["glob", { pattern: "*.ts" }], ["--files", "-g", "*.ts"], rounds)),
    },
    {
      measure: `glob of one name in ${tree}, ms`,
      ...(await besideRipgrep(box, ["glob", { pattern: "file7.*" }], ["--files", "-g", "file7.*"], rounds)),
    },
  ];

  const megabyte = `${"A line of ordinary output. ".padEnd(99, "x")}\n`.repeat(10_000);
  writeFileSync(box.path("~/big"), "");
  for (let written = 0; written < megabytes; written++) appendFileSync(box.path("~/big"), megabyte);
  const added = async (call: (path: string, line: number) => Call): Promise<number> =>
    (await run(box, [call("~/big", megabytes * 9000)])).peakMb - (await run(box, [call("~/small", 1)])).peakMb;
  const [printing, reading] = [
    await added((path) => ["bash", { command: `cat ${path}` }]),
    await added((path, offset) => ["read_file", { path, offset }]),
  ];
  return [
    ...figures,
    { measure: `memory added by a command that prints ${megabytes} MB, MB`, value: printing, atMost: 50 },
    { measure: `memory added by reading near the end of a ${megabytes} MB file, MB`, value: reading, atMost: 50 },
  ];
};
