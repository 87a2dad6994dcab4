import type { Problem } from "../../server/base/problem.ts";
import { Secrets } from "../../server/base/secrets.ts";
import { loadModelProfiles, pickModel, registerSecrets } from "../../server/config/model-profiles.ts";
import { providers } from "../../server/config/providers.ts";
import { type ConnectOptions, connectModel } from "../../server/models/connect.ts";
import type { Image, Message, Reply } from "../../server/models/conversation.ts";
import { type Delta, ModelError, type ModelRequest } from "../../server/models/model.ts";
import { type Sandbox, type SandboxOptions, sandbox } from "../support/sandbox.ts";

export const apis = ["chat_completions", "responses", "anthropic"] as const;
export const tools = [{ name: "read", description: "Read a file.", parameters: { type: "object", properties: {} } }];

export const user = (text: string, images?: Image[]): Message => ({ role: "user", text, images });
export const assistant = (reply: Partial<Reply>): Message => ({
  role: "assistant",
  reply: { text: "", reasoning: "", calls: [], stop: "done", ...reply },
});
/** A reply, and a result for each of its calls. */
export const answered = (reply: Partial<Reply>): Message[] => [
  assistant(reply),
  ...(reply.calls ?? []).map(({ id }): Message => ({ role: "tool", callId: id, text: "ok", failed: false })),
];

type More = Partial<ModelRequest> & { signal?: AbortSignal; onDelta?(): void };

/** A sandbox, and the model of its first profile, which is loaded at the first request. */
export async function connected({ settings, ...options }: SandboxOptions & Pick<ConnectOptions, "settings"> = {}) {
  const box = await sandbox(options);
  const secrets = new Secrets();
  const deltas: Delta[] = [];
  const warnings: Problem[] = [];
  let connecting: ReturnType<typeof connectModel> | undefined;

  function connect(wanted?: string) {
    const { profiles, skipped, warnings } = loadModelProfiles(box.env);
    const profile = pickModel(profiles, wanted, skipped);
    if (!profile) throw new Error(`No profile: ${JSON.stringify(warnings)}`);
    registerSecrets(profiles, box.env, secrets);
    connecting = connectModel(profile, { env: box.env, secrets, settings, sessionFolder: box.path("~/session") });
    return connecting;
  }

  async function ask(messages = [user("hi")], { signal = new AbortController().signal, onDelta, ...more }: More = {}) {
    const request = { system: "Be brief.", messages, tools, sessionId: "session-1", imageFolder: box.project, ...more };
    return (await (connecting ?? connect())).ask(request, {
      signal,
      onDelta: (delta) => deltas.push(delta) && onDelta?.(),
      onWarning: (problem) => warnings.push(problem),
    });
  }

  async function failure(...request: Parameters<typeof ask>) {
    const outcome = await ask(...request).catch((error) => error);
    if (outcome instanceof ModelError) return outcome;
    throw new Error(`Expected a ModelError, got ${outcome instanceof Error ? outcome : JSON.stringify(outcome)}`);
  }

  const shown = (kind: Delta["kind"]) => deltas.flatMap((delta) => (delta.kind === kind ? delta.text : [])).join("");
  // biome-ignore lint/suspicious/noExplicitAny: tests reach into the JSON of each format
  const sent = (): any => box.model.requests.at(-1)?.body;
  return Object.assign(box, { connect, ask, failure, shown, sent, secrets, warnings });
}

/** Until the sandbox ends, the scripted model is at the providers' own addresses. */
export function beOwnAddress(box: Sandbox) {
  const original = structuredClone(providers);
  box.defer(() => Object.assign(providers, original));
  providers.anthropic.baseUrl = box.model.url;
  providers.openai.baseUrl = `${box.model.url}/v1`;
}

/** A file that starts like a PNG, and the image that names it. */
export const png = (name: string) => Buffer.from(`\x89PNG\r\n${name}`, "latin1");
export const image = (name: string): Image => ({ name, mediaType: "image/png", width: 8, height: 8 });

/** Server-sent events. One with a `type` is named after it. */
export const events = (...list: (string | Record<string, unknown>)[]) =>
  list
    .map((data) => {
      if (typeof data === "string") return `data: ${data}\n\n`;
      return `${data.type ? `event: ${data.type}\n` : ""}data: ${JSON.stringify(data)}\n\n`;
    })
    .join("");
