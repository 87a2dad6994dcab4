// The process in which a workflow's own code runs.

import { AsyncLocalStorage } from "node:async_hooks";
import { writeSync } from "node:fs";
import { Socket } from "node:net";
import { readLines } from "../../base/lines.ts";
import { describe, whereIn } from "../../base/modules/faults.ts";
import { toProblem } from "../../base/problem.ts";
import type { Context } from "../api.d.ts";
import { Failure } from "../failure.ts";
import { MAX_MESSAGE_BYTES, messageTooLarge } from "../values.ts";
import { Chatter } from "./chatter.ts";
import { Functions } from "./functions.ts";
import { loadWorkflow } from "./load.ts";
import { type Call, type Load, ORDERS_FD, type Order, REPORTS_FD, type Report } from "./messages.ts";
import { toAnswer, toQuestions } from "./questions.ts";

interface Running {
  id: number;
  call: Call;
  chatter: Chatter;
  controller: AbortController;
}

const SUBJECTS = { code: "", combine: "The combine of ", route: "A condition after ", until: "The until of " };

const current = new AsyncLocalStorage<Running>();
const running = new Map<number, Running>();
const asking = new Map<number, (answers?: string[][]) => void>();
let lastAskId = 0;
let loaded: Load;
let functions: Functions;

/** Blocks until it is written, so that it is heard even if the next thing is an endless loop or an exit. */
function report(message: Report): void {
  const bytes = Buffer.from(`${JSON.stringify(message)}\n`);
  if (bytes.length > MAX_MESSAGE_BYTES) {
    const node = current.getStore()?.call.node;
    throw messageTooLarge(node ? `The value of "${node}"` : "The graph");
  }
  for (let sent = 0; sent < bytes.length; ) sent += writeSync(REPORTS_FD, bytes, sent);
}

function fail({ id, call }: Running, error: unknown): void {
  if (!running.delete(id)) return;
  const isCode = call.what === "code";
  const message = `${SUBJECTS[call.what]}"${call.node}" failed${whereIn(error, loaded.path)}: ${describe(error)}`;
  const code = isCode ? "node_error" : call.what === "combine" ? "combine_failed" : "condition_failed";
  const failure = error instanceof Failure ? error : new Failure({ code, message }, isCode ? "retry" : "none");
  report({ type: "failed", id, problem: toProblem(failure), remedy: failure.remedy });
}

function contextOf({ id, call, chatter, controller }: Running): Context {
  const ask = async (given: unknown): Promise<unknown> => {
    const questions = toQuestions(given);
    const askId = ++lastAskId;
    const said = await new Promise<string[][] | undefined>((resolve) => {
      asking.set(askId, resolve);
      report({ type: "ask", id, askId, questions });
    });
    asking.delete(askId);
    const answers = questions.map((question, index) => toAnswer(question, said?.[index]));
    return Array.isArray(given) ? answers : typeof given === "string" ? answers[0]?.text : answers[0];
  };
  return {
    input: loaded.input,
    ...(call.what === "code" ? { iteration: call.iteration, attempt: call.attempt } : { iteration: 1, attempt: 1 }),
    signal: controller.signal,
    emit: (text) => chatter.emit(String(text)),
    ask: ask as Context["ask"],
  };
}

async function perform(each: Running): Promise<void> {
  const { id, call } = each;
  running.set(id, each);
  report({ type: "begun", id });
  try {
    let result = functions.call(call, contextOf(each));
    if (result instanceof Promise) {
      report({ type: "waiting", id });
      result = await result;
    }
    if (running.has(id)) report({ type: "result", id, result });
    running.delete(id);
  } catch (error) {
    fail(each, error);
  }
}

async function obey(order: Order): Promise<void> {
  if (order.type === "load") {
    loaded = order;
    const built = await loadWorkflow(order);
    if ("stage" in built) return report({ type: "refused", diagnostic: built });
    functions = new Functions(built);
    report({ type: "loaded", graph: built.graph });
  } else if (order.type === "call") {
    const { id } = order;
    const chatter = new Chatter((type, text) => void (running.has(id) && report({ type, id, text })));
    const each = { id, call: order, chatter, controller: new AbortController() };
    await current.run(each, perform, each);
  } else if (order.type === "abort") {
    const each = running.get(order.id);
    running.delete(order.id);
    if (each) current.run(each, () => each.controller.abort());
    report({ type: "aborted", id: order.id });
  } else asking.get(order.askId)?.(order.answers);
}

for (const stream of [process.stdout, process.stderr]) {
  stream.write = (chunk: string | Uint8Array, ...rest: unknown[]): boolean => {
    current.getStore()?.chatter.print(typeof chunk === "string" ? chunk : Buffer.from(chunk).toString());
    const done = rest.at(-1);
    if (typeof done === "function") process.nextTick(done);
    return true;
  };
}

let lastWords: string | undefined;
process.on("uncaughtException", (error) => {
  const each = current.getStore();
  if (each && (running.has(each.id) || each.controller.signal.aborted)) return fail(each, error);
  lastWords = `left an error uncaught${whereIn(error, loaded.path)}: ${describe(error)}`;
  process.exit(1);
});
process.on("exit", (code) => {
  const cause = lastWords ?? `called process.exit(${code})${whereIn(new Error(), loaded.path)}`;
  report({ type: "dying", node: current.getStore()?.call.node, cause });
});

async function takeOrders(): Promise<void> {
  // icode has held each to its limit.
  for await (const { text } of readLines(new Socket({ fd: ORDERS_FD }), Infinity)) void obey(JSON.parse(text));
}

void takeOrders().finally(() => process.kill(process.pid, "SIGKILL"));
