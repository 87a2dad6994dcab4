import { describe, expect, test } from "vitest";
import { fails, says } from "../model/index.ts";
import { profileFor } from "../support/sandbox.ts";
import { apis, beOwnAddress, connected } from "./support.ts";

const cache = '{"cache_control": {"type": "ephemeral"}}';
const noThinking = '{"thinking": {"type": "disabled"}}';
const template = '{"chat_template_kwargs": {"enable_thinking": false}}';
const sampling = '{"top_k": 20, "min_p": 0.0, "repetition_penalty": 1.05}';
const effort = ["reasoning_effort", "high"];

// Each row is a key and its value as a person types it, and then the body's fields if they are not the same.
const services: [name: string, profile: object, rows: (string | object)[][]][] = [
  [
    "OpenAI, Responses",
    { api_style: "responses" },
    [
      ["reasoning", '{"effort": "high"}'],
      ["reasoning", '{"effort": "high", "summary": "auto"}'],
      ["verbosity", "low", { text: { verbosity: "low" } }],
      ["service_tier", "flex"],
      ["extra_body", '{"prompt_cache_options": {"mode": "implicit", "ttl": "30m"}}'],
      ["prompt_cache_retention", "24h"],
      ["prompt_cache_key", "mine"],
      [
        "include",
        '["message.output_text.logprobs"]',
        { include: ["reasoning.encrypted_content", "message.output_text.logprobs"] },
      ],
    ],
  ],
  ["OpenAI, Chat Completions", {}, [effort, ["verbosity", "low"], ["service_tier", "flex"], ["user", '"1"']]],
  [
    "Anthropic",
    { provider: "anthropic" },
    [
      ["extra_body", cache],
      ["extra_body", '{"cache_control": {"type": "ephemeral", "ttl": "1h"}}'],
      ["thinking", '{"type": "adaptive"}'],
      ["thinking", '{"type": "enabled", "budget_tokens": 8000}'],
      ["output_config", '{"effort": "medium"}'],
    ],
  ],
  ["DeepSeek", { provider: "deepseek-openai" }, [["extra_body", noThinking], effort]],
  [
    "GLM",
    { provider: "glm-openai" },
    [["extra_body", noThinking], ["extra_body", '{"thinking": {"type": "enabled", "clear_thinking": false}}'], effort],
  ],
  [
    "Kimi",
    { preset: "kimi" },
    [effort, ["extra_body", noThinking], ["extra_body", '{"prompt_cache_options": {"mode": "implicit", "ttl": "1h"}}']],
  ],
  [
    "Qwen",
    { preset: "qwen" },
    [
      ["extra_body", '{"enable_thinking": false}'],
      ["extra_body", '{"enable_thinking": true, "thinking_budget": 4096}'],
      ["extra_body", '{"top_k": 20}'],
      ["extra_body", '{"enable_search": true}'],
    ],
  ],
  [
    "vLLM",
    { preset: "vllm" },
    [
      ["extra_body", template],
      ["reasoning_effort", "low"],
      ["extra_body", sampling],
    ],
  ],
  [
    "SGLang",
    { preset: "sglang" },
    [
      ["extra_body", template],
      ["extra_body", '{"chat_template_kwargs": {"thinking": true}}'],
      ["reasoning_effort", "low"],
      ["extra_body", sampling],
    ],
  ],
  [
    "LiteLLM",
    { preset: "litellm" },
    [
      ["extra_body", '{"metadata": {"tags": ["team-a"]}}'],
      ["extra_body", '{"tags": ["free"]}'],
    ],
  ],
  [
    "OpenRouter",
    { preset: "openrouter" },
    [
      ["extra_body", '{"provider": {"order": ["anthropic"], "allow_fallbacks": false}}'],
      ["extra_body", '{"reasoning": {"effort": "high"}}'],
      ["extra_body", cache],
      ["extra_body", '{"provider": {"order": ["anthropic"]}, "cache_control": {"type": "ephemeral"}}'],
    ],
  ],
];

test.each(services)(
  "%s: each option changes its own fields of the body, and no others",
  async (name, profile, rows) => {
    const api = name === "Anthropic" ? "anthropic" : "chat_completions";
    await using box = await connected({ api, profile, model: says("ok") });
    await box.ask();
    const plain = box.sent();
    for (const [key, typed, translated] of rows) {
      const value = /^["{[]/.test(String(typed)) ? JSON.parse(String(typed)) : typed;
      const fields = translated ?? (key === "extra_body" ? value : { [String(key)]: value });
      // What the first two and Anthropic are sent must be in their SDKs' own lists.
      box.model.configure({ extraFields: /^(OpenAI|Anthropic)/.test(name) ? [] : Object.keys(fields) });
      // As typed, and as YAML.
      for (const written of value === "1" ? [typed] : [typed, value]) {
        const text = profileFor(box.model.url, api, { ...profile, chat_options: { [String(key)]: written } });
        box.writeFiles({ "~/.icode/models/scripted.yaml": text });
        await box.connect();
        await box.ask();
        expect(box.sent()).toEqual({ ...plain, ...fields });
      }
    }
  },
);

test("extra_body wins over a row, and extra_headers over http_headers", async () => {
  const chat_options = { seed: 1, n: 1, extra_body: { seed: 2 }, extra_headers: '{"X-Api-Token": "{{TOKEN}}"}' };
  const profile = { chat_options, http_headers: { "x-api-token": "old", "X-Kept": "yes" } };
  await using box = await connected({ profile, env: { TOKEN: "from-env" }, model: says("ok") });
  await box.ask();
  expect(box.model.requests).toMatchObject([
    { body: { seed: 2, n: 1 }, headers: { "x-api-token": "from-env", "x-kept": "yes" } },
  ]);
});

test("at OpenAI, the cache key can be left out and store turned on, though never for a side request", async () => {
  const profile = { base_url: "", chat_options: { prompt_cache_key: null, store: true } };
  await using box = await connected({ api: "responses", profile, model: says("ok") });
  beOwnAddress(box);
  await box.ask();
  await box.ask(undefined, { side: true });
  expect(box.model.requests.map(({ body }) => [body.store, "prompt_cache_key" in body])).toEqual([
    [true, false],
    [false, false],
  ]);
});

test("a side request shares the options, but for those that shape an answer or need tools", async () => {
  const shaping = {
    stop: ["END"],
    response_format: { type: "json_object" },
    tool_choice: "auto",
    parallel_tool_calls: false,
  };
  await using box = await connected({
    profile: { chat_options: { reasoning_effort: "high", ...shaping } },
    model: says("ok"),
  });
  await box.ask();
  expect(box.sent()).toMatchObject(shaping);
  await box.ask(undefined, { side: true, tools: [] });
  expect(Object.keys(box.sent())).toEqual([
    "model",
    "stream",
    "stream_options",
    "max_tokens",
    "reasoning_effort",
    "messages",
  ]);
});

describe.each(apis)("%s", (api) => {
  test("a request can lower the output limit, and never raise it", async () => {
    await using box = await connected({ api, model: says("ok") });
    for (const maxOutputTokens of [500.5, 99_000]) await box.ask(undefined, { maxOutputTokens });
    expect(box.model.requests.map(({ maxOutputTokens }) => maxOutputTokens)).toEqual([500, 16_000]);
  });

  test("an option that the service refuses is named", async () => {
    await using box = await connected({ api, profile: { chat_options: { min_p: 0.1 } } });
    expect((await box.failure()).message).toMatch(/remove min_p under chat_options in .*scripted\.yaml/);
  });
});

test("a service that cannot stream is pointed to the profile's key", async () => {
  await using box = await connected({ model: [fails(400, "Streaming is not supported for this model")] });
  expect((await box.failure()).message).toContain('"stream: false"');
});
