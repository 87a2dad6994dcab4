import { createRequire } from "node:module";
import type { Readable, Writable } from "node:stream";
import { parseJson } from "../../base/json.ts";
import { readLines } from "../../base/lines.ts";
import { errorText } from "../../base/problem.ts";
import { type Surroundings, startNode } from "../../tools/shell/node-child.ts";
import { MAX_MESSAGE_BYTES } from "../values.ts";
import { ORDERS_FD, REPORTS_FD, type Report } from "./messages.ts";

const KEPT_STDERR_LENGTH = 8000;

export const workerFile = (): string => createRequire(import.meta.url).resolve("#workflow-worker");

export interface WorkerProcess {
  /** An order, as JSON. */
  send(line: string): void;
  /** Ends it and all that it started. Nothing more is heard of it. */
  kill(): void;
}

/** Starts a worker, with none of our secrets. One that ends by itself is always heard `dying`. */
export function startWorker(surroundings: Surroundings, hear: (report: Report) => void): WorkerProcess {
  const { cwd, secrets } = surroundings;
  const { child, kill: end } = startNode(workerFile(), surroundings, ["ignore", "ignore", "pipe", "pipe", "pipe"]);
  let isOver = false;
  const kill = (): void => {
    if (!isOver) end();
    isOver = true;
  };
  const tell = (report: Report): void => {
    if (isOver) return;
    if (report.type === "dying") kill();
    hear(report);
  };

  let stderr = "";
  child.stderr?.setEncoding("utf8").on("data", (text: string) => {
    stderr = (stderr + text).slice(-KEPT_STDERR_LENGTH);
  });
  async function hearAll(): Promise<void> {
    for await (const { text, isTooLong } of readLines(child.stdio[REPORTS_FD] as Readable, MAX_MESSAGE_BYTES)) {
      const report = isTooLong ? undefined : (parseJson(secrets.mask(text)) as Report | undefined);
      tell(report ?? { type: "dying", cause: `wrote to descriptor ${REPORTS_FD}, which is icode's` });
    }
  }
  const heard = hearAll().catch(() => {});
  child.on("error", (error) => tell({ type: "dying", cause: `could not be started in ${cwd}: ${errorText(error)}` }));
  child.on("exit", (code, signal) => {
    const how = signal ? `was ended by ${signal}` : `exited with ${code}`;
    const mourn = (): void => tell({ type: "dying", cause: /out of memory/i.test(stderr) ? "ran out of memory" : how });
    // Its last words may still be on their way.
    void heard.then(mourn);
  });
  const orders = (child.stdio[ORDERS_FD] as Writable).on("error", () => {});

  return { send: (line) => void orders.write(`${line}\n`), kill };
}
