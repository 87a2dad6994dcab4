import { limits, MiB } from "../../shared/limits.ts";
import { IcodeError } from "../base/problem.ts";

export function checkPrompt(text: string): void {
  if (Buffer.byteLength(text) > limits.promptBytes) throw promptTooLarge();
  if (!text.trim()) throw new IcodeError("empty_prompt", "The prompt is empty. Say what the agent should do.");
}

export function promptTooLarge(): IcodeError {
  const message = `The prompt is over the limit of ${limits.promptBytes / MiB} MiB. Put the text in a file and name that.`;
  return new IcodeError("prompt_too_large", message);
}

export function noModel(): IcodeError {
  const message = "No model is set up. Set ANTHROPIC_API_KEY or OPENAI_API_KEY, or start `icode` to set one up.";
  return new IcodeError("no_model", message);
}

export function workdirGone(cwd: string): IcodeError {
  return new IcodeError("workdir_gone", `The working directory ${cwd} is gone. Choose another with /chdir.`);
}
