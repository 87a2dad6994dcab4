import { type AgentCapabilities, type AgentConnection, agent, PROTOCOL_VERSION } from "@agentclientprotocol/sdk";
import * as z from "zod";
import { version } from "../../package.json";
import { MODE_OPTION } from "./choices.ts";
import type { Editor } from "./editor.ts";
import { explained } from "./errors.ts";
import type { Sessions } from "./sessions.ts";
import type { Wire } from "./wire.ts";

const agentCapabilities: AgentCapabilities = {
  loadSession: true,
  promptCapabilities: { image: true, embeddedContext: true },
  mcpCapabilities: { http: true },
  sessionCapabilities: { list: {}, resume: {}, close: {}, delete: {}, title: {}, additionalDirectories: {} },
};

/** Every method that an editor can call. */
export function serve(sessions: Sessions, wire: Wire): AgentConnection {
  const connection = agent({ name: "icode" })
    .onRequest("initialize", ({ params }) => {
      editor.capabilities = params.clientCapabilities ?? {};
      const agentInfo = { name: "icode", version };
      return { protocolVersion: PROTOCOL_VERSION, agentInfo, agentCapabilities, authMethods: [] };
    })
    .onRequest(
      "session/new",
      explained(async (params) => {
        const session = await sessions.open(editor, params);
        return { sessionId: session.id, ...session.introduce() };
      }),
    )
    .onRequest(
      "session/load",
      explained(async (params) => {
        const session = await sessions.open(editor, params, params.sessionId);
        await session.replay();
        return session.introduce();
      }),
    )
    .onRequest(
      "session/resume",
      explained(async (params) => (await sessions.open(editor, params, params.sessionId)).introduce()),
    )
    .onRequest(
      "session/list",
      explained((params) => sessions.list(params)),
    )
    .onRequest(
      "session/close",
      explained(({ sessionId }) => sessions.close(sessionId)),
    )
    .onRequest(
      "session/delete",
      explained(({ sessionId }) => sessions.delete(sessionId)),
    )
    .onRequest(
      "session/set_title",
      explained(async ({ sessionId, title }) => ({ title: await sessions.get(sessionId).rename(title) })),
    )
    .onRequest(
      "session/set_mode",
      explained(async ({ sessionId, modeId }) => void (await sessions.get(sessionId).choose(MODE_OPTION, modeId))),
    )
    .onRequest(
      "session/set_config_option",
      explained(({ sessionId, configId, value }) => sessions.get(sessionId).choose(configId, String(value))),
    )
    .onRequest(
      "session/prompt",
      explained(async ({ sessionId, prompt }, signal) => ({
        stopReason: await sessions.get(sessionId).prompt(prompt, signal),
      })),
    )
    .onRequest(
      "_icode/reload",
      z.object({ sessionId: z.string() }),
      explained(({ sessionId }) => sessions.get(sessionId).reload()),
    )
    .onNotification("session/cancel", ({ params }) => sessions.find(params.sessionId)?.cancel())
    .connect(wire.stream);
  const editor: Editor = { client: connection.client, capabilities: {}, taken: () => wire.taken() };
  return connection;
}
