// An ACP agent that does what its task says: the task is the body of an async function with the names below in scope.
const { appendFileSync, writeFileSync } = require("node:fs");
const { spawn } = require("node:child_process");
const { createInterface } = require("node:readline");

const [record, fault] = process.argv.slice(2);
const child = spawn("sleep", ["600"], { stdio: ["ignore", "inherit", "ignore"] });
appendFileSync(record, `${process.pid}\n${child.pid}\n`);

const raw = (text) => new Promise((resolve) => process.stdout.write(text, resolve));
const send = (message) => raw(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
const update = (update) => send({ method: "session/update", params: { sessionId: "s", update } });
const say = (text) => update({ sessionUpdate: "agent_message_chunk", content: { type: "text", text } });
const answers = new Map();
const chosen = [];
const ask = (toolCall, kinds = ["allow_always", "allow_once", "reject_once"]) =>
  new Promise((resolve) => {
    const id = answers.size;
    answers.set(id, ({ outcome }) => resolve(outcome.optionId ?? outcome.outcome));
    const options = kinds.map((kind) => ({ kind, optionId: kind, name: kind }));
    const params = { sessionId: "s", toolCall: { toolCallId: `c${id}`, ...toolCall }, options };
    send({ id, method: "session/request_permission", params });
  });
const select = (id, category, ...values) => ({
  id,
  category,
  type: "select",
  options: values.map((value) => ({ value })),
});

const methods = {
  initialize: () => ({
    protocolVersion: fault === "newer" ? 2 : 1,
    agentInfo: { name: "puppet", version: "3.1" },
    agentCapabilities: { loadSession: true, promptCapabilities: { image: true, audio: false } },
    authMethods: [{ id: "key", name: "API key" }],
  }),
  "session/new": () =>
    fault === "signed-out"
      ? Promise.reject({ code: -32000, message: "Authentication required" })
      : {
          sessionId: "s",
          modes: { availableModes: [{ id: "plan" }, { id: "act" }] },
          configOptions: [select("llm", "model", "small", "large"), { id: "fast", type: "boolean" }],
        },
  "session/set_mode": ({ modeId }) => void chosen.push(modeId),
  "session/set_config_option": ({ configId, value }) => void chosen.push([configId, value]),
  "session/cancel": () => writeFileSync(`${record}.cancelled`, ""),
  async "session/prompt"({ prompt }) {
    const names = { raw, send, update, say, ask, chosen, writeFileSync, forever: new Promise(() => {}) };
    const task = new (async () => {}).constructor(...Object.keys(names), prompt[0].text);
    return { stopReason: (await task(...Object.values(names))) ?? "end_turn" };
  },
};

createInterface({ input: process.stdin }).on("line", async (line) => {
  const { id, method, params, result } = JSON.parse(line);
  if (fault === "mute") return;
  if (!method) return answers.get(id)?.(result);
  try {
    const result = (await methods[method](params)) ?? {};
    if (id !== undefined) send({ id, result });
  } catch ({ code = -32603, message }) {
    send({ id, error: { code, message } });
  }
});
