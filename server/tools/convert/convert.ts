import { fork } from "node:child_process";
import { createRequire } from "node:module";
import pLimit from "p-limit";
import { type Problem, toError } from "../../base/problem.ts";
import type { Image } from "../../models/conversation.ts";
import type { ToolboxOptions } from "../toolbox.ts";
import { type Answer, type Jobs, tooComplex } from "./jobs.ts";

const TIMEOUT_SECONDS = 120;
// Each may take much memory, and a reply can ask for dozens.
const inTurn = pLimit(2);

/** Decodes in a process of its own, so that a huge or hostile file can neither freeze nor swell this one. */
export function convert<Kind extends keyof Jobs>(
  kind: Kind,
  input: Jobs[Kind]["input"],
  signal?: AbortSignal,
): Promise<Jobs[Kind]["output"]> {
  const run = (resolve: (output: Jobs[Kind]["output"]) => void, reject: (error: unknown) => void): void => {
    signal?.throwIfAborted();
    const fail = (problem: Problem): void => reject(toError(problem));
    const child = fork(createRequire(import.meta.url).resolve("#converter"), {
      ...{ cwd: "/", env: {}, execArgv: [], stdio: "ignore" },
      ...{ signal, timeout: TIMEOUT_SECONDS * 1000, killSignal: "SIGKILL" },
    });
    child.on("error", reject).once("message", (answer: Answer) => {
      child.kill("SIGKILL");
      if ("problem" in answer) fail(answer.problem);
      else resolve(answer.output as Jobs[Kind]["output"]);
    });
    child.once("close", () => {
      const message = `${input.name} took over ${TIMEOUT_SECONDS} s to convert. Use a smaller part of it.`;
      fail(child.killed ? { code: "too_slow", message } : tooComplex(input.name));
    });
    child.send({ kind, input });
  };
  return inTurn(() => new Promise(run));
}

/** Checks and scales an image, and keeps it among the session's attachments. */
export function convertImage(
  { path, name }: { path: string; name: string },
  { settings, imageFolder: folder }: Pick<ToolboxOptions, "settings" | "imageFolder">,
  signal?: AbortSignal,
): Promise<Image> {
  return convert("image", { path, name, folder, maxBytes: settings["tools.image.send_limit_kb"] * 1024 }, signal);
}
