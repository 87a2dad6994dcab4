import { once } from "node:events";
import { LLMock } from "@copilotkit/aimock";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { Message } from "../../server/models/conversation.ts";
import { calls, replies, type Step, says } from "../model/index.ts";
import { profileFor } from "../support/sandbox.ts";
import { answered, apis, assistant, connected, image, png, user } from "./support.ts";

const thinksAndCalls = replies({
  reasoning: "Let me think.",
  text: "Reading both 👀.",
  calls: [
    { name: "read", args: { path: "a" } },
    { name: "read", args: { path: "b" } },
  ],
  usage: { input: 50, output: 7, cached: 30 },
});
const ownReasoning = { chat_completions: "Let me think.", responses: "encrypted", anthropic: "signature-" };

describe.each(apis)("%s", (api) => {
  test.each([true, false])("text, reasoning, parallel calls and usage, with stream: %s", async (stream) => {
    await using box = await connected({ api, profile: { stream }, model: [thinksAndCalls] });
    expect(await box.ask()).toMatchObject({
      text: "Reading both 👀.",
      reasoning: "Let me think.",
      calls: [
        { name: "read", arguments: '{"path":"a"}' },
        { name: "read", arguments: '{"path":"b"}' },
      ],
      stop: "done",
      usage: { input: 50, output: 7, cached: 30 },
    });
    expect([box.shown("reasoning"), box.shown("text")]).toEqual(["Let me think.", "Reading both 👀."]);
    expect(box.model.requests).toMatchObject([{ api, stream, system: "Be brief.", toolNames: ["read"] }]);
  });

  test("each request extends the last byte for byte, also after a resume", async () => {
    await using box = await connected({ api, model: [thinksAndCalls, says("Done."), says("Again.")] });
    const messages = [user("hi")];
    messages.push(...answered(await box.ask(messages)));
    messages.push(...answered(await box.ask(messages)), user("more"), user("and more"));
    await box.ask(JSON.parse(JSON.stringify(messages)));
    const [first = "", second = "", third = ""] = box.model.requests.map(({ raw }) => raw.slice(0, -"]}".length));
    expect(second.slice(0, first.length)).toBe(first);
    expect(third.slice(0, second.length)).toBe(second);
    expect(box.model.requests[2]?.userTexts).toEqual(["hi", "more", "and more"]);
  });

  test("reasoning goes back to the model that made it, and to no other", async () => {
    await using box = await connected({ api, model: [thinksAndCalls, says("Done."), says("Other.")] });
    const messages = [user("hi"), ...answered(await box.ask())];
    await box.ask(messages);
    expect(JSON.stringify(box.sent().messages ?? box.sent().input)).toContain(ownReasoning[api]);

    const files = { "~/.icode/models/other.yaml": profileFor(box.model.url, api, { model_id: "other" }) };
    await using other = await connected({ model: false, files });
    await other.ask(messages);
    expect(JSON.stringify(box.sent().messages ?? box.sent().input)).not.toMatch(/think|signature|reasoning/);
    expect(box.model.requests[2]?.messages[1]).toMatchObject({ text: "Reading both 👀.", calls: [{}, {}] });
  });

  test("a call that the output limit cut off is kept as it was, and marked", async () => {
    const cut = [{ name: "read", args: '{"path":"a}' }];
    await using box = await connected({
      api,
      model: [replies({ calls: cut, stop: "length" }), replies({ calls: cut })],
    });
    expect(await box.ask()).toMatchObject({ stop: "length", calls: [{ arguments: '{"path":"a}' }] });
    // vLLM says that such a reply ended with its calls.
    expect(await box.ask()).toMatchObject({ stop: "length", calls: [{ arguments: '{"path":"a}' }] });
  });

  test("malformed arguments are not taken for cut ones, and absent ones are an empty object", async () => {
    await using box = await connected({ api, model: [calls("read", "{path: a}"), calls("read", "")] });
    expect(await box.ask()).toMatchObject({ stop: "done", calls: [{ arguments: "{path: a}" }] });
    expect(await box.ask()).toMatchObject({ stop: "done", calls: [{ arguments: "{}" }] });
  });

  test("an empty or reused call id is replaced", async () => {
    const ids = ["", "old", "new", "new"];
    const reply = replies({ reasoning: "Hm.", calls: ids.map((id) => ({ name: "read", id })) });
    await using box = await connected({ api, model: [reply, says("ok")] });
    const messages = [user("hi"), ...answered({ calls: [{ id: "old", name: "read", arguments: "{}" }] })];
    const answer = await box.ask(messages);
    expect(new Set(["", "old", ...answer.calls.map(({ id }) => id)]).size).toBe(6);
    expect((await box.ask([...messages, ...answered(answer)])).text).toBe("ok");
  });

  test("any stored conversation makes a valid request", async () => {
    await using box = await connected({ api, model: says("ok") });
    const text = fc.oneof(
      fc.constantFrom("", " \n", "half \ud83d", "\\ud83d", '{"a":"\\ud83d"}'),
      fc.string(),
      fc.json(),
    );
    const id = fc.oneof(fc.constantFrom("functions.bash:", "x".repeat(50)), fc.string());
    const reply = fc.record({
      text,
      calls: fc.array(fc.record({ id, name: text, arguments: text }), { maxLength: 3 }),
    });
    const property = fc.asyncProperty(fc.array(fc.oneof(text, reply), { maxLength: 8 }), async (steps) => {
      const messages = steps.flatMap((step, n): Message[] =>
        typeof step === "string"
          ? [user(step)]
          : answered({ ...step, calls: step.calls.map((call, m) => ({ ...call, id: `${call.id}_${n}_${m}` })) }),
      );
      // The scripted model itself refuses calls and results that do not pair up.
      await box.ask([user("hi"), ...messages, user("go on")]);
      const seen = box.model.requests.at(-1)?.messages ?? [];
      for (const message of seen) {
        const made = message.role === "assistant" ? message.calls : [];
        expect(message.text.isWellFormed()).toBe(true);
        if (!made.length) expect(message.text.trim()).not.toBe("");
        for (const call of made) {
          expect(`${call.id} ${call.name}`).toMatch(/^[\w-]{1,40} [\w-]{1,64}$/);
          expect(JSON.stringify(JSON.parse(call.arguments))).toMatch(/^\{(?!"a":"\\ud83d)/);
        }
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });

  test("a finished reply with nothing in it is a failure, except after tool results", async () => {
    await using box = await connected({ api, model: says("") });
    expect(await box.failure()).toMatchObject({ code: "empty_reply", transient: true });
    const messages = [user("hi"), ...answered({ calls: [{ id: "a", name: "read", arguments: "{}" }] })];
    expect(await box.ask(messages)).toMatchObject({ text: "", stop: "done" });
  });

  test("an interrupt rejects with its reason and closes the connection; the next request works", async () => {
    const stop = new AbortController();
    let closed: Promise<unknown> | undefined;
    const stalls: Step = (reply) => {
      reply.text("Half");
      closed = once(reply.response, "close");
      return closed;
    };
    await using box = await connected({ api, model: [stalls, says("Whole.")] });
    await expect(box.ask(undefined, { signal: stop.signal, onDelta: () => stop.abort("interrupted") })).rejects.toBe(
      "interrupted",
    );
    await closed;
    expect((await box.ask([user("hi"), assistant({ text: "Half", stop: "aborted" }), user("on")])).text).toBe("Whole.");
  });

  test("steps share one connection", async () => {
    const ports = new Set();
    const step: Step = (reply) => {
      ports.add(reply.response.socket?.remotePort);
      reply.text("ok");
    };
    await using box = await connected({ api, model: step });
    for (let n = 0; n < 4; n++) await box.ask();
    expect(ports.size).toBe(1);
  });

  test.each([true, false])("a tool turn against aimock, with stream: %s", async (stream) => {
    const mock = new LLMock({ host: "127.0.0.1", port: 0 });
    const toolCalls = ["a", "b"].map((path) => ({ name: "read", arguments: JSON.stringify({ path }) }));
    mock.on({ hasToolResult: true }, { content: "Both are read.", reasoning: "That is all." });
    mock.on({ userMessage: "hi" }, { toolCalls });
    const profile = profileFor(await mock.start(), api, { stream, vision: true, chat_options: { temperature: 0.2 } });
    const files = { "~/.icode/models/mock.yaml": profile, "a.png": png("a") };
    const hi = user("hi", [image("a.png")]);
    await using box = await connected({ model: false, files });
    box.defer(() => mock.stop());
    const reply = await box.ask([hi]);
    expect(reply).toMatchObject({ calls: toolCalls, stop: "done" });
    const last = await box.ask([hi, ...answered(reply)]);
    expect(last).toMatchObject({ text: "Both are read.", reasoning: "That is all.", stop: "done" });
  });
});
