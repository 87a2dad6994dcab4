import { once } from "node:events";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { isCutShort } from "../../server/models/json.ts";
import { ThinkTags } from "../../server/models/think-tags.ts";
import { calls, raw, replies, type Step, says } from "../model/index.ts";
import { answered, apis, connected, events, user } from "./support.ts";

const delta = (delta: object, finish_reason?: string) => ({ choices: [{ delta, finish_reason }] });
const call = (args: string, more: object = {}, name?: string) =>
  delta({ tool_calls: [{ ...more, function: { name, arguments: args } }] });
const stop = delta({}, "stop");
const json = { headers: { "content-type": "application/json" } };

describe("Chat Completions", () => {
  test.each([
    ["no index", [call('{"a":', { id: "1" }, "read"), call("1}"), call('{"b":', { id: "2" }, "read"), call("2}")]],
    [
      "index 0 throughout",
      [
        call('{"a":1}', { id: "1", index: 0 }, "read"),
        call("", { id: "2", index: 0 }, "read"),
        call('{"b":2}', { index: 0 }),
      ],
    ],
    ["no id or index", [call('{"a":1}', {}, "read"), call('{"b":2}', {}, "read")]],
    ["the same id", [call('{"a":1}', { id: "1" }, "read"), call('{"b":2}', { id: "1" }, "read")]],
    [
      "interleaved pieces that repeat the id and name",
      [
        call('{"a":', { id: "1", index: 0 }, "read"),
        call('{"b":', { id: "2", index: 1 }, "read"),
        call("1}", { id: "1", index: 0 }, "read"),
        call("2}", { id: "", index: 1 }),
        call("", { id: "2", index: 1 }, "read"),
      ],
    ],
  ])("parallel calls with %s stay apart, though the finish is `stop`", async (_, chunks) => {
    await using box = await connected({ model: [raw(events(...chunks, stop, "[DONE]"))] });
    const reply = await box.ask();
    expect(reply.stop).toBe("done");
    expect(reply.calls.map((each) => each.name + each.arguments)).toEqual(['read{"a":1}', 'read{"b":2}']);
    expect(new Set(["", ...reply.calls.map(({ id }) => id)]).size).toBe(3);
  });

  test.each([[[]], [null], [undefined]])("usage after the finish, with choices %j", async (choices) => {
    const usage = { prompt_tokens: 9, completion_tokens: 2, prompt_cache_hit_tokens: 4 };
    await using box = await connected({ model: [raw(events(delta({ content: "Hi" }), stop, { choices, usage }))] });
    expect(await box.ask()).toMatchObject({ text: "Hi", usage: { input: 9, output: 2, cached: 4 } });
  });

  test.each([
    ["reasoning", [delta({ reasoning: "Hm." }), delta({ content: "Hi" })]],
    ["both fields at once", [delta({ reasoning: "Hm.", reasoning_content: "Hm." }), delta({ content: "Hi" })]],
    ["<think>", ["\n<th", "ink>Hm", ".</thi", "nk>\n\nHi"].map((content) => delta({ content }))],
  ])("thinking in %s is reasoning", async (_, chunks) => {
    await using box = await connected({ model: [raw(events(...chunks, stop))] });
    expect(await box.ask()).toMatchObject({ reasoning: "Hm.", text: "Hi" });
    expect([box.shown("reasoning"), box.shown("text")]).toEqual(["Hm.", "Hi"]);
  });

  test("signatures, reasoning details and the service's own ids go back unchanged", async () => {
    const extra_content = { google: { thought_signature: "signed" } };
    const encrypted = { type: "reasoning.encrypted", data: "opaque", index: 1 };
    const stream = events(
      delta({ reasoning_details: [{ type: "reasoning.text", text: "One ", index: 0 }] }),
      delta({ reasoning_details: [{ type: "reasoning.text", text: "two", signature: "s", index: 0 }, encrypted] }),
      call("{}", { id: "functions.read:0" }, "read"),
      call("{}", { id: "functions.read:1", extra_content }, "read"),
      stop,
    );
    await using box = await connected({ model: [raw(stream), says("ok")] });
    await box.ask(JSON.parse(JSON.stringify([user("hi"), ...answered(await box.ask())])));
    const made = { type: "function", function: { name: "read", arguments: "{}" } };
    expect(box.sent().messages[2]).toEqual({
      role: "assistant",
      content: null,
      reasoning_details: [{ type: "reasoning.text", text: "One two", signature: "s", index: 0 }, encrypted],
      tool_calls: [
        { id: "functions.read:0", ...made },
        { id: "functions.read:1", ...made, extra_content },
      ],
    });
  });

  test("DeepSeek gets reasoning_content on every tool turn, even one without reasoning", async () => {
    const model = [replies({ reasoning: "Hm.", calls: [{ name: "read" }] }), calls("read"), says("ok")];
    await using box = await connected({ model, profile: { provider: "deepseek-openai" } });
    const messages = [user("hi")];
    for (const _ of model) messages.push(...answered(await box.ask(messages)));
    expect(box.sent().messages).toMatchObject([
      {},
      {},
      { reasoning_content: "Hm." },
      {},
      { reasoning_content: " " },
      {},
    ]);
  });

  test("with no finish reason, text and whole calls are kept and marked", async () => {
    const model = [raw(events(delta({ content: "Hi" }), "[DONE]")), raw(events(call("{}", { id: "1" }, "read")))];
    await using box = await connected({ model });
    expect(await box.ask()).toMatchObject({ text: "Hi", stop: "unconfirmed" });
    expect(await box.ask()).toMatchObject({ calls: [{ id: "1" }], stop: "unconfirmed" });
  });

  test.each([
    ["half a call", raw(events(call('{"a', { id: "1" }, "read"))), {}, "reply_interrupted"],
    ["a call with no arguments yet", raw(events(call("", { id: "1" }, "read"))), {}, "reply_interrupted"],
    ["only reasoning", raw(events(delta({ reasoning: "Hm" }))), {}, "reply_interrupted"],
    ["half an event", raw(events(delta({ content: "Hi" }), '{"choi')), {}, "reply_interrupted"],
    ["an unended event", raw(`${events(delta({ content: "Hi" }))}data: {"choi`), {}, "reply_interrupted"],
    ["a dropped connection", raw(events(delta({ content: "Hi" })), { cut: true }), {}, "connection_lost"],
    ["nothing", raw(events("[DONE]")), {}, "empty_reply"],
    [
      "the strict setting",
      raw(events(delta({ content: "Hi" }))),
      { stream_requires_finish_reason: true },
      "reply_interrupted",
    ],
  ])("with no finish reason and %s, it is tried again", async (_, step, profile, code) => {
    await using box = await connected({ model: [step], profile });
    expect(await box.failure()).toMatchObject({ code, transient: true });
  });

  test.each([
    ["a connection that drops after the finish", raw(events(delta({ content: "é👀" }), stop), { cut: true })],
    ["a last event with no blank line", raw(events(delta({ content: "é👀" }), stop).trimEnd())],
    [
      "keep-alives and CRLF",
      raw(`: wait\n\ndata:\n\n${events(delta({ content: "é👀" }), stop)}`.replaceAll("\n", "\r\n")),
    ],
    ["a byte at a time", raw([...Buffer.from(events(delta({ content: "é👀" }), stop))].map((b) => Uint8Array.of(b)))],
    ["a byte order mark", raw(`\ufeff${events(delta({ content: "é👀" }), stop)}`)],
    ["a stream labelled as JSON", raw(events(delta({ content: "é👀" }), stop), json)],
    ["a whole reply in place of a stream", raw(JSON.stringify({ choices: [{ message: { content: "é👀" } }] }))],
  ])("%s loses nothing", async (_, step) => {
    await using box = await connected({ model: [step] });
    expect(await box.ask()).toMatchObject({ text: "é👀", stop: "done" });
  });
});

describe("Responses", () => {
  const text = { type: "response.output_text.delta", output_index: 0, delta: "Hi" };
  const created = { type: "response.created", response: { status: "in_progress" } };

  test("reasoning is asked for encrypted, and a bare id never goes back", async () => {
    const output = [
      { type: "reasoning", id: "rs_bare", summary: [] },
      { type: "reasoning", id: "rs_full", summary: [], encrypted_content: "opaque" },
      { type: "message", id: "msg_1", phase: "commentary", content: [{ type: "output_text", text: "Hi" }] },
      { type: "function_call", id: "fc_1", call_id: "c", name: "read", arguments: "{}" },
    ];
    const model = [raw(events({ type: "response.completed", response: { output } })), says("ok")];
    await using box = await connected({ api: "responses", model });
    box.model.configure({ strict: false });
    await box.ask([user("hi"), ...answered(await box.ask())]);
    expect(box.sent()).toMatchObject({ store: false, include: ["reasoning.encrypted_content"] });
    expect(box.sent().input.slice(1, -1)).toEqual([
      output[1],
      { role: "assistant", content: "Hi", phase: "commentary" },
      { type: "function_call", call_id: "c", name: "read", arguments: "{}" },
    ]);
  });

  test("a gateway that numbers its items differently at the end repeats no text and no call", async () => {
    const item = { type: "function_call", call_id: "c", name: "read", arguments: "{}" };
    const output = [
      { type: "reasoning", summary: [] },
      { type: "message", content: [{ type: "output_text", text: "Hi" }] },
      item,
    ];
    const done = { type: "response.output_item.done", output_index: 3, item };
    const model = [raw(events(text, done, { type: "response.completed", response: { output } }))];
    await using box = await connected({ api: "responses", model });
    expect(await box.ask()).toMatchObject({ text: "Hi", calls: [{ id: "c" }] });
  });

  test("an unfinished stream is tried again, unless the service never says how a reply stands", async () => {
    await using box = await connected({ api: "responses", model: [raw(events(created, text)), raw(events(text))] });
    expect(await box.failure()).toMatchObject({ code: "reply_interrupted", transient: true });
    expect(await box.ask()).toMatchObject({ text: "Hi", stop: "unconfirmed" });
  });

  test.each([
    ["server_error", "service_error", true],
    ["rate_limit_exceeded", "rate_limited", true],
    ["invalid_prompt", "request_rejected", false],
    ["insufficient_quota", "quota_exceeded", false],
    ["context_length_exceeded", "context_overflow", false],
  ])("a reply that fails with %s", async (said, code, transient) => {
    const failed = { type: "response.failed", response: { error: { code: said, message: "No." } } };
    await using box = await connected({ api: "responses", model: [raw(events(created, text, failed))] });
    expect(await box.failure()).toMatchObject({ code, transient, detail: `${said}: No.` });
  });
});

describe("Messages", () => {
  const block = (index: number, content_block: object) => ({ type: "content_block_start", index, content_block });

  test("signed and redacted thinking go back in their places", async () => {
    const blocks = [
      { type: "thinking", thinking: "Hm.", signature: "s1" },
      { type: "tool_use", id: "a", name: "read", input: { n: 1 } },
      { type: "redacted_thinking", data: "opaque" },
      { type: "text", text: "And" },
      { type: "tool_use", id: "b", name: "read", input: {} },
    ];
    const stream = events(...blocks.map((each, index) => block(index, each)), { type: "message_stop" });
    await using box = await connected({ api: "anthropic", model: [raw(stream), says("ok")] });
    box.model.configure({ strict: false });
    await box.ask([user("hi"), ...answered(await box.ask())]);
    expect(box.sent().messages.slice(1)).toMatchObject([{ content: blocks }, { role: "user", content: [{}, {}] }]);
  });

  test("an unfinished stream is tried again, though its call looks whole", async () => {
    const stream = events(block(0, { type: "tool_use", id: "a", name: "read", input: { n: 1 } }));
    await using box = await connected({ api: "anthropic", model: [raw(stream)] });
    expect(await box.failure()).toMatchObject({ code: "reply_interrupted", transient: true });
  });
});

test.each([
  ["chat_completions", [call("{}", { id: "1" }, "read"), delta({}, "content_filter")]],
  ["chat_completions", [delta({ refusal: "I cannot." }), stop]],
  ["responses", [{ type: "response.incomplete", response: { incomplete_details: { reason: "content_filter" } } }]],
  ["anthropic", [{ type: "message_delta", delta: { stop_reason: "refusal" } }, { type: "message_stop" }]],
] as const)("%s: a filtered or refused reply is final", async (api, chunks) => {
  await using box = await connected({ api, model: [raw(events(...chunks))] });
  expect(await box.failure()).toMatchObject({ code: "content_filter", transient: false });
});

test.each(apis)("%s: a 200 that holds no reply is a failure", async (api) => {
  const overloaded = { type: "error", error: { type: "overloaded_error", message: "Overloaded" } };
  const page = "<!doctype html><style>p{}</style><h1>Sign in</h1>";
  const cases = [
    [raw(events(overloaded)), { code: "service_error", transient: true, detail: "overloaded_error: Overloaded" }],
    [raw(events({ error: { message: "prompt is too long" } })), { code: "context_overflow", transient: false }],
    [raw('{"error":{"code":401,"message":"No."}}', json), { code: "auth_failed", transient: false }],
    [raw(page, { headers: { "content-type": "text/html" } }), { code: "bad_reply", detail: "Sign in" }],
    [raw('{"hello":1}', json), { code: "bad_reply", transient: false }],
    [raw(""), { code: "empty_reply", transient: true }],
  ] as const;
  await using box = await connected({ api, model: cases.map(([step]) => step) });
  for (const [, expected] of cases) expect(await box.failure()).toMatchObject(expected);
});

test.each([
  ["chat_completions", [delta({ content: "Hi" }), stop, "[DONE]"]],
  ["responses", [{ type: "response.output_text.delta", delta: "Hi" }, { type: "response.completed" }]],
  ["anthropic", [{ type: "content_block_delta", delta: { type: "text_delta", text: "Hi" } }, { type: "message_stop" }]],
] as const)("%s: a response left open after its last event does not hold up the reply", async (api, chunks) => {
  const leavesOpen: Step = ({ response }) => {
    response.write(events(...chunks));
    return once(response, "close");
  };
  await using box = await connected({ api, model: [leavesOpen] });
  expect(await box.ask()).toMatchObject({ text: "Hi", stop: "done" });
});

test.each([
  [
    "responses",
    [
      { type: "response.created", response: { status: "in_progress" } },
      { type: "response.output_item.added", item: { type: "mcp_call" } },
    ],
  ],
  ["anthropic", [{ type: "content_block_start", index: 0, content_block: { type: "mcp_tool_use" } }]],
] as const)("%s: a reply that breaks off after the service has run a tool is not tried again", async (api, chunks) => {
  await using box = await connected({ api, model: [raw(events(...chunks))] });
  expect(await box.failure()).toMatchObject({
    transient: false,
    message: expect.stringContaining("already run a tool"),
  });
});

test("think tags give the same result however the text is split", () => {
  const split = (pieces: string[]) => {
    const result = { text: "", reasoning: "" };
    const tags = new ThinkTags((kind, text) => {
      result[kind] += text;
    });
    for (const piece of pieces) tags.push(piece);
    tags.end();
    return result;
  };
  const parts = fc.array(fc.constantFrom("<think>", "</think>", "<", "</t", " ", "\n", "a"));
  const property = fc.property(parts, (list) => {
    const whole = list.join("");
    const [, reasoning = "", text = whole] = /^\s*<think>(.*?)(?:<\/think>\s*|$)(.*)$/s.exec(whole) ?? [];
    for (const pieces of [list, [whole], [...whole]]) expect(split(pieces)).toEqual({ text, reasoning });
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("every proper start of a JSON object is cut short, and the whole is not", () => {
  const property = fc.property(fc.jsonValue(), fc.nat(), (value, at) => {
    const whole = JSON.stringify({ value });
    expect([isCutShort(whole.slice(0, 1 + (at % (whole.length - 1)))), isCutShort(whole)]).toEqual([true, false]);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
