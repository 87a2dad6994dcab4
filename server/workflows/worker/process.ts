import { createRequire } from "node:module";
import type { Readable, Writable } from "node:stream";
import { parseJson } from "../../base/json.ts";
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
  let held = "";
  const reports = (child.stdio[REPORTS_FD] as Readable).setEncoding("utf8");
  reports.on("data", (text: string) => {
    const lines = text.split("\n");
    lines[0] = held + lines[0];
    held = lines.pop() ?? "";
    const heard = held.length > MAX_MESSAGE_BYTES ? [undefined] : lines.map((line) => parseJson(secrets.mask(line)));
    for (const report of heard) {
      tell(
        (report as Report | undefined) ?? {
          type: "dying",
          cause: `wrote to descriptor ${REPORTS_FD}, which is icode's`,
        },
      );
    }
  });
  child.on("error", (error) => tell({ type: "dying", cause: `could not be started in ${cwd}: ${errorText(error)}` }));
  child.on("exit", (code, signal) => {
    const how = signal ? `was ended by ${signal}` : `exited with ${code}`;
    const mourn = (): void => tell({ type: "dying", cause: /out of memory/i.test(stderr) ? "ran out of memory" : how });
    // Its last words may still be on their way.
    if (reports.closed) mourn();
    else reports.on("close", mourn);
  });
  const orders = (child.stdio[ORDERS_FD] as Writable).on("error", () => {});
  reports.on("error", () => {});
  return { send: (line) => void orders.write(`${line}\n`), kill };
}
