import { EventEmitter } from "node:events";
import { chmodSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { Readable, Writable } from "node:stream";
import { client, ndJsonStream } from "@agentclientprotocol/sdk";
import { icode, repository, type Sandbox } from "../support/sandbox.ts";
import { waitUntil } from "../support/waiting.ts";

export function examplesIn(page: string, language: string): string[] {
  const text = readFileSync(join(repository, "docs", page), "utf8");
  return [...text.matchAll(new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, "gs"))].map(([, code]) => code);
}

/** Puts the built program on the sandbox's PATH, as the manual assumes. */
export function install(box: Sandbox): void {
  box.writeFiles({ "~/bin/icode": `#!/bin/sh\nexec "${icode[0]}" "${icode[1]}" "$@"\n` });
  chmodSync(box.path("~/bin/icode"), 0o755);
  box.env.PATH = [box.path("~/bin"), box.env.PATH].join(delimiter);
}

/** The SDK's own client, connected to `icode acp` as the manual sets it up for Zed. */
export async function connect(box: Sandbox, { flags = [], capabilities = {} } = {}) {
  install(box);
  const { command, args } = JSON.parse(examplesIn("acp.md", "json")[0]).agent_servers.icode;
  const running = box.spawn([...args, ...flags], { command: [command] });
  const { stdin, stdout } = running.child;
  const changes = new EventEmitter();
  const updates = [];
  const asked = [];
  /** What the user will answer, in order. Past the end, they never do. */
  const answers = [];
  const answer = ({ params, signal }) => {
    asked.push({ ...params, signal });
    changes.emit("change");
    return answers.shift() ?? new Promise(() => {});
  };
  const bytes = Readable.toWeb(stdout).pipeThrough(new TextEncoderStream());
  const { agent } = client()
    .onNotification("session/update", ({ params: { sessionId, update } }) => {
      updates.push({ sessionId, ...update });
      changes.emit("change");
    })
    .onRequest("session/request_permission", answer)
    .onRequest("elicitation/create", answer)
    .connect(ndJsonStream(Writable.toWeb(stdin), bytes));
  const greeting = await agent.request("initialize", { protocolVersion: 1, clientCapabilities: capabilities });
  const until = <T>(check: () => T | undefined) =>
    waitUntil(check, { what: String(check), changes, exited: running.exited, show: () => JSON.stringify(updates) });
  const of = (kind: string) => updates.filter(({ sessionUpdate }) => sessionUpdate === kind);
  const place = { cwd: box.project, mcpServers: [] };
  return {
    ...{ running, greeting, updates, asked, answers, until, of, place },
    request: agent.request.bind(agent),
    cancel: (sessionId: string) => agent.notify("session/cancel", { sessionId }),
    start: (more = {}) => agent.request("session/new", { ...place, ...more }),
    said: (kind = "agent_message_chunk") =>
      of(kind)
        .map(({ content }) => content.text ?? "")
        .join(""),
    async prompt(sessionId: string, ...blocks) {
      const prompt = blocks.map((block) => (typeof block === "string" ? { type: "text", text: block } : block));
      return (await agent.request("session/prompt", { sessionId, prompt })).stopReason;
    },
  };
}

export const picks = (optionId: string) => ({ outcome: { outcome: "selected", optionId } });
