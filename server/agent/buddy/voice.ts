import { connectModel } from "../../models/connect.ts";
import { withDeadline } from "../../models/deadline.ts";
import { askAside } from "../aside.ts";
import { noModel } from "../refusals.ts";
import type { Scope } from "../scope.ts";

const INSTRUCTIONS =
  "You are a tiny pixel pet who lives beside a programmer's terminal, and they have just petted you. " +
  "Answer in character, in one warm line of at most twelve words. Plain text: no quotes, Markdown or advice.";
// A model that reasons needs room to, before its few words.
const MAX_OUTPUT_TOKENS = 1024;
const MAX_LINE_CHARS = 160;
const TIMEOUT_MS = 30_000;

/** One line in the pet's voice. Empty if the model gave nothing usable. */
export async function speak(scope: Scope, character: string): Promise<string> {
  const { kit, settings, options, folder } = scope;
  const { env, secrets } = options;
  if (!kit.profile) throw noModel();
  const modelId = settings["model.role.buddy_model_id"];
  const model = await (modelId
    ? connectModel({ ...kit.profile, modelId }, { env, secrets, settings, sessionFolder: folder })
    : scope.model());
  const messages = [{ role: "user", text: secrets.mask(character) } as const];
  const request = { system: INSTRUCTIONS, messages, tools: [], maxOutputTokens: MAX_OUTPUT_TOKENS };
  const { text } = await withDeadline(TIMEOUT_MS, (signal) => askAside(scope, model, request, signal));
  const [line = ""] = secrets.mask(text).trim().split("\n", 1);
  return line.slice(0, MAX_LINE_CHARS).toWellFormed().trim();
}
