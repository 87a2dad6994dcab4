import { Secrets } from "../../server/base/secrets.ts";
import { loadModelProfiles, registerSecrets } from "../../server/config/model-profiles.ts";
import { connectModel } from "../../server/models/connect.ts";
import type { Message, Reply } from "../../server/models/conversation.ts";
import { type Delta, ModelError } from "../../server/models/model.ts";
import { type SandboxOptions, sandbox } from "../support/sandbox.ts";

export const apis = ["chat_completions", "responses", "anthropic"] as const;
export const tools = [{ name: "read", description: "Read a file.", parameters: { type: "object", properties: {} } }];

export const user = (text: string): Message => ({ role: "user", text });
export const assistant = (reply: Partial<Reply>): Message => ({
  role: "assistant",
  reply: { text: "", reasoning: "", calls: [], stop: "done", ...reply },
});
/** A reply, and a result for each of its calls. */
export const answered = (reply: Partial<Reply>): Message[] => [
  assistant(reply),
  ...(reply.calls ?? []).map(({ id }): Message => ({ role: "tool", callId: id, text: "ok", failed: false })),
];

/** A sandbox, and the model of its first profile, which is loaded at the first request. */
export async function connected(options: SandboxOptions = {}) {
  const box = await sandbox(options);
  const secrets = new Secrets();
  const deltas: Delta[] = [];
  let connecting: ReturnType<typeof connectModel> | undefined;

  async function ask(messages = [user("hi")], signal = new AbortController().signal, onDelta = () => {}) {
    const { profiles, warnings } = loadModelProfiles(box.env);
    if (!profiles[0]) throw new Error(`No profile: ${JSON.stringify(warnings)}`);
    registerSecrets(profiles, box.env, secrets);
    connecting ??= connectModel(profiles[0], { env: box.env, secrets });
    const request = { system: "Be brief.", messages, tools, sessionId: "session-1" };
    return (await connecting).ask(request, { signal, onDelta: (delta) => deltas.push(delta) && onDelta() });
  }

  async function failure() {
    const outcome = await ask().catch((error) => error);
    if (outcome instanceof ModelError) return outcome;
    throw new Error(`Expected a ModelError, got ${outcome instanceof Error ? outcome : JSON.stringify(outcome)}`);
  }

  const shown = (kind: Delta["kind"]) => deltas.flatMap((delta) => (delta.kind === kind ? delta.text : [])).join("");
  // biome-ignore lint/suspicious/noExplicitAny: tests reach into the JSON of each format
  const sent = (): any => box.model.requests.at(-1)?.body;
  return Object.assign(box, { ask, failure, shown, sent, secrets });
}

/** Server-sent events. One with a `type` is named after it. */
export const events = (...list: (string | Record<string, unknown>)[]) =>
  list
    .map((data) => {
      if (typeof data === "string") return `data: ${data}\n\n`;
      return `${data.type ? `event: ${data.type}\n` : ""}data: ${JSON.stringify(data)}\n\n`;
    })
    .join("");
