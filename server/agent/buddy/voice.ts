import { IcodeError } from "../../base/problem.ts";
import { connectModel } from "../../models/connect.ts";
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
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  try {
    const { text } = await askAside(
      scope,
      model,
      {
        system: INSTRUCTIONS,
        messages: [{ role: "user", text: secrets.mask(character) }],
        tools: [],
        maxOutputTokens: MAX_OUTPUT_TOKENS,
      },
      signal,
    );
    const [line = ""] = secrets.mask(text).trim().split("\n", 1);
    return line.slice(0, MAX_LINE_CHARS).toWellFormed().trim();
  } catch (error) {
    if (!signal.aborted) throw error;
    throw new IcodeError("timeout", `The model did not answer within ${TIMEOUT_MS / 1000} seconds. Try again.`);
  }
}
