import Anthropic from "@anthropic-ai/sdk";
import OpenAI from "openai";
import { describe, expect, test } from "vitest";
import { replies, says, startModel } from "./index.ts";

const answer = replies({
  reasoning: "Let me think.",
  text: "Reading both.",
  calls: [
    { name: "read", args: { path: "a" } },
    { name: "read", args: { path: "b" } },
  ],
  usage: { input: 50, output: 7, cached: 30 },
});
const openai = (url: string) => new OpenAI({ baseURL: `${url}/v1`, apiKey: "key" });
const messages = [{ role: "user" as const, content: "hi" }];

// The SDKs' own accumulators are the judge of whether a stream is well formed.
describe.each([true, false])("stream: %s", (stream) => {
  test("Chat Completions", async () => {
    await using model = await startModel([answer]);
    const api = openai(model.url).chat.completions;
    const body = { model: "m", messages };
    const { choices, usage } = await (stream
      ? api.stream({ ...body, stream_options: { include_usage: true } }).finalChatCompletion()
      : api.create(body));
    expect(choices[0]).toMatchObject({
      finish_reason: "tool_calls",
      message: {
        content: "Reading both.",
        tool_calls: [{ function: { arguments: '{"path":"a"}' } }, { function: { arguments: '{"path":"b"}' } }],
      },
    });
    expect(usage).toMatchObject({ prompt_tokens: 50, prompt_tokens_details: { cached_tokens: 30 } });
  });

  test("Responses", async () => {
    await using model = await startModel([answer]);
    const api = openai(model.url).responses;
    const body = { model: "m", instructions: "Be brief.", input: messages };
    const { output, usage } = await (stream ? api.stream(body).finalResponse() : api.create(body));
    expect(output).toMatchObject([
      { summary: [{ text: "Let me think." }] },
      { content: [{ text: "Reading both." }] },
      { arguments: '{"path":"a"}' },
      { arguments: '{"path":"b"}' },
    ]);
    expect(usage).toMatchObject({ input_tokens: 50, input_tokens_details: { cached_tokens: 30 } });
    expect(model.requests).toMatchObject([{ api: "responses", system: "Be brief.", userTexts: ["hi"], stream }]);
  });

  test("Messages", async () => {
    await using model = await startModel([answer]);
    const api = new Anthropic({ baseURL: model.url, apiKey: "key" }).messages;
    const body = { model: "m", max_tokens: 99, messages };
    const { content, usage } = await (stream ? api.stream(body).finalMessage() : api.create(body));
    expect(content).toMatchObject([
      { thinking: "Let me think.", signature: expect.stringMatching(/./) },
      { text: "Reading both." },
      { input: { path: "a" } },
      { input: { path: "b" } },
    ]);
    expect(usage).toMatchObject({ input_tokens: 20, cache_read_input_tokens: 30, output_tokens: 7 });
  });
});

test("a request beyond the script is refused, and not in a way that is retried", async () => {
  await using model = await startModel([]);
  const asking = openai(model.url).chat.completions.create({ model: "m", messages });
  await expect(asking).rejects.toThrow("400 Scripted model: The script has no step for request 1.");
  expect(model.requests).toHaveLength(1);
});

const call = { type: "function_call", call_id: "c", name: "read", arguments: "{}" } as const;
const result = { type: "function_call_output", call_id: "c", output: "" } as const;

test.each([
  ["no result", [call], "No result"],
  ["a late result", [call, ...messages, result], "No result"],
  ["no call", [result], "follows no"],
  ["two results", [call, result, result], "follows no"],
  ["a reused id", [call, result, call, result], "used twice"],
])("a conversation with %s is refused", async (_, input, reason) => {
  await using model = await startModel([says("ok")]);
  await expect(openai(model.url).responses.create({ model: "m", input })).rejects.toThrow(reason);
});
