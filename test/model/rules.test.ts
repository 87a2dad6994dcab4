import { expect, test } from "vitest";
import { type Behaviour, says, startModel } from "./index.ts";

const hi = { role: "user", content: "hi" };
const call = { id: "c", type: "function", function: { name: "read", arguments: "{}" } };
const toolTurn = (more = {}) => [
  hi,
  { role: "assistant", tool_calls: [call], ...more },
  { role: "tool", tool_call_id: "c", content: "ok" },
];
const picture = { type: "image_url", image_url: { url: "data:image/png;base64,AAAA" } };
const thought = { type: "thinking", thinking: "Hm.", signature: "signature-made-up" };
const reasoning = { type: "reasoning", id: "rs_1", summary: [] };
const [chat, responses, messages] = ["/v1/chat/completions", "/v1/responses", "/v1/messages"];
const plain = {
  [chat]: { messages: [hi] },
  [responses]: { input: [hi], store: false },
  [messages]: { messages: [hi], max_tokens: 2000 },
};

const cases: [path: string, change: object, refusal: string, behaviour?: Behaviour][] = [
  ...[chat, responses, messages].map((path): (typeof cases)[0] => [path, { min_p: 1 }, 'unknown field "min_p"']),
  [chat, { messages: [{ role: "user", content: "half \ud83d" }] }, "surrogate"],
  [chat, { stream_options: {} }, "only allowed when"],
  [chat, { tool_choice: "auto" }, "'tools' must be"],
  [chat, { messages: [hi, { role: "assistant", content: "a" }] }, "last message"],
  [chat, { messages: [{ role: "user", content: [picture] }] }, "Could not process image"],
  [chat, { messages: toolTurn() }, "must be passed back", { service: "deepseek" }],
  [chat, { messages: toolTurn({ reasoning_content: "" }) }, "reasoning_content is missing", { service: "kimi" }],
  [chat, { messages: toolTurn() }, "missing a thought_signature", { service: "gemini" }],
  [chat, { messages: toolTurn({ reasoning_content: "Hm." }) }, "unknown field", { service: "openai" }],
  [chat, { max_tokens: 100 }, "maximum context length is 100", { windowTokens: 100 }],
  [responses, { input: [hi, reasoning] }, "not persisted"],
  [responses, { input: [hi, { ...reasoning, encrypted_content: "changed" }] }, "could not be verified"],
  [responses, { max_output_tokens: 1 }, ">= 16"],
  [messages, { messages: [hi, { role: "assistant", content: [thought] }, hi] }, "Invalid `signature`"],
  [messages, { messages: [{ role: "user", content: [{ type: "text", text: " " }] }] }, "non-whitespace"],
  [messages, { thinking: { type: "enabled", budget_tokens: 2000 } }, "must be greater than `thinking"],
  [messages, { thinking: { type: "adaptive", block_binding: {} } }, "Extra inputs"],
  [messages, { system: "漢".repeat(200) }, "prompt is too long", { windowTokens: 200 }],
];

test.each(cases)("%s refuses %j", async (path, change, refusal, behaviour = {}) => {
  await using model = await startModel(says("ok"));
  model.configure(behaviour);
  const post = (more: object) =>
    fetch(model.url + path, {
      method: "POST",
      headers: { "anthropic-version": "2023-06-01" },
      body: JSON.stringify({ model: "m", ...plain[path], ...more }),
    });
  expect((await post({})).status).toBe(200);
  expect(await (await post(change)).json()).toMatchObject({ error: { message: expect.stringContaining(refusal) } });
});
