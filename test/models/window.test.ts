import { describe, expect, test } from "vitest";
import type { Message } from "../../server/models/conversation.ts";
import { HistoryEncoder } from "../../server/models/history.ts";
import { calls, fails, raw, replies, says } from "../model/index.ts";
import { answered, apis, beOwnAddress, connected, events, tools, user } from "./support.ts";

const long = user("word ".repeat(3000));

describe.each(apis)("%s", (api) => {
  test.each([true, false])("a prompt past the window is an overflow, with stream: %s", async (stream) => {
    await using box = await connected({ api, profile: { stream, max_output_tokens: 100 }, model: says("ok") });
    box.model.configure({ windowTokens: 2000 });
    expect((await box.ask()).text).toBe("ok");
    // Responses names no size.
    const [windowTokens, advice] =
      api === "responses"
        ? [undefined, /matches the model/]
        : [2000, /128000 tokens.*max_context_tokens.*to 2000 or less/];
    expect(await box.failure([long])).toMatchObject({
      code: "context_overflow",
      transient: false,
      windowTokens,
      message: expect.stringMatching(advice),
    });
  });

  test("an overflow may come after text, or as a reply that had no room", async () => {
    const thinksToTheLimit = replies({ reasoning: "Hm.", stop: "length" });
    await using box = await connected({
      api,
      model: [
        (reply) => [reply.text("Half"), reply.failMidStream("This model's maximum context length is 4096 tokens")],
        replies({ stop: "length" }),
        thinksToTheLimit,
        thinksToTheLimit,
      ],
    });
    expect(await box.failure()).toMatchObject({ code: "context_overflow", windowTokens: 4096 });
    expect((await box.failure()).code).toBe("context_overflow");
    expect((await box.failure(undefined, { maxOutputTokens: 50 })).code).toBe("context_overflow");
    // With its full limit, the window is not what stopped it.
    expect(await box.ask()).toMatchObject({ stop: "length", reasoning: "Hm." });
  });

  test("at the provider's own address, each step reads the one before from the cache", async () => {
    await using box = await connected({ api, profile: { base_url: "" }, model: calls("read") });
    beOwnAddress(box);
    box.model.configure({ countsTokens: true });
    const messages = [long];
    let cached = 0;
    for (const maxOutputTokens of [9000, 8000, 7000]) {
      const reply = await box.ask(messages, { maxOutputTokens });
      expect(reply.usage).toMatchObject({ cached, input: box.model.requests.at(-1)?.tokens?.input });
      cached = reply.usage?.input ?? 0;
      messages.push(...answered(reply));
    }
    expect(cached).toBeGreaterThan(3000);
    await box.ask([user("Title this.")], { side: true, tools: [] });
    expect(box.model.requests.at(-1)?.raw).not.toContain("cache_control");
  });
});

test("Claude's own word for a full window", async () => {
  const stream = events({
    type: "message_delta",
    delta: { stop_reason: "model_context_window_exceeded" },
    usage: { output_tokens: 16000 },
  });
  await using box = await connected({ api: "anthropic", model: [raw(stream)] });
  expect((await box.failure()).code).toBe("context_overflow");
});

test("the window is read from each service's words", async () => {
  const cases: [string | object, number | undefined][] = [
    ["prompt is too long: 213462 tokens > 200000 maximum", 200_000],
    ["input length and `max_tokens` exceed context limit: 190000 + 20000 > 200000, decrease input length", 200_000],
    ["This model's maximum context length is 8,192 tokens. However, you requested 9000", 8192],
    ["Input tokens exceed the configured limit of 272000 tokens. Your messages resulted in 300000 tokens.", 272_000],
    ["The input token count (1196265) exceeds the maximum number of tokens allowed (1048575)", 1_048_575],
    ["This model's maximum prompt length is 131072 but the request contains 537812 tokens", 131_072],
    ["The input (40000 tokens) is longer than the model's context length (32768 tokens).", 32_768],
    ["Your request exceeded model token limit: 262144 (requested: 300000)", 262_144],
    ["Prompt contains 40000 tokens, too large for model with 32768 maximum context length", 32_768],
    ["prompt token count of 70000 exceeds the limit of 64000", 64_000],
    ["Range of input length should be [1, 129024]", 129_024],
    [
      { error: { message: "the request exceeds the available context size", n_prompt_tokens: 5000, n_ctx: 4096 } },
      4096,
    ],
    ["prompt too long; exceeded max context length by 1200 tokens", undefined],
  ];
  await using box = await connected({ model: cases.map(([said]) => fails(400, said)) });
  for (const [, windowTokens] of cases)
    expect(await box.failure()).toMatchObject({ code: "context_overflow", windowTokens });
});

test("a step encodes only what is new, or what has been replaced", () => {
  let encoded = 0;
  const history = new HistoryEncoder("here", false, (turn) => [encoded++, turn]);
  const messages: Message[] = [user("hi")];
  const encode = () => {
    const request = { system: "", messages, tools, sessionId: "s" };
    return String(Buffer.concat(history.encode(request, { origin: "here", reasoning: false, images: [] }).pieces));
  };
  for (let n = 0; n < 50; n++) {
    messages.push(...answered({ calls: [{ id: `c${n}`, name: "read", arguments: "{}" }] }));
    encode();
  }
  expect(encoded).toBe(101);
  messages[2] = { role: "tool", callId: "c0", text: "shortened", failed: false };
  expect(encode()).toContain("shortened");
  expect(encoded).toBe(103);
});
