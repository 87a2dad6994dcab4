import { createReadStream } from "node:fs";
import { resolve } from "node:path";
import { addAbortSignal, type Readable } from "node:stream";
import { limits } from "../../shared/limits.ts";
import { promptTooLarge } from "../agent/refusals.ts";
import { errorCode, fileError, IcodeError } from "../base/problem.ts";

/** The prompt in a task file, or on standard input if there is none or it is `-`. */
export async function readPrompt(task: string | undefined, cwd: string, signal: AbortSignal): Promise<string> {
  if (task === undefined || task === "-") {
    if (process.stdin.isTTY) process.stderr.write("Type the task, then press Ctrl+D on a new line.\n");
    return readText(process.stdin, "Standard input", signal);
  }
  const path = resolve(cwd, task);
  try {
    return await readText(createReadStream(path), path, signal);
  } catch (error) {
    const { code, message, detail } = fileError(`read the task file ${path}`, error);
    throw new IcodeError(errorCode(error) === "ENOENT" ? "task_file_not_found" : code, message, detail);
  }
}

async function readText(stream: Readable, name: string, signal: AbortSignal): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of addAbortSignal(signal, stream)) {
    size += chunk.length;
    if (size > limits.promptBytes) throw promptTooLarge();
    chunks.push(chunk);
  }
  const text = new TextDecoder().decode(Buffer.concat(chunks));
  if (text.includes("\0")) throw new IcodeError("prompt_not_text", `${name} is not UTF-8 text. Save it as UTF-8.`);
  return text.replaceAll("\r\n", "\n").trimEnd();
}
