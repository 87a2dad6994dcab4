import { expect, test } from "vitest";
import { fails, replies, says } from "../model/index.ts";
import { answered, apis, beOwnAddress, connected, user } from "./support.ts";

const [INTERLEAVED, BINDING] = ["interleaved-thinking-2025-05-14", "thinking-binding-controls-2026-08-01"];
const adaptive = { chat_options: { thinking: { type: "adaptive" } } };
const budget = { chat_options: { thinking: { type: "enabled", budget_tokens: 8000 } } };
const written = {
  chat_options: { thinking: { type: "adaptive", block_binding: { prefix_mismatch_behavior: "error" } } },
};
const own = (model_id: string) => ({ model_id, base_url: "" });
const flags = { http_headers: { "Anthropic-Beta": "c, a" } };
const thinks = replies({ reasoning: "Hm.", calls: [{ name: "read" }] });

test.each([
  [{ ...own("claude-opus-5-5"), ...adaptive }, "drop_block", BINDING],
  [{ ...own("claude-fable-5-1"), ...adaptive }, "drop_block", BINDING],
  [{ ...own("claude-sonnet-5-5"), ...adaptive }, "drop_block", BINDING],
  [{ ...own("claude-opus-4-8"), ...adaptive }, undefined, undefined],
  [{ model_id: "claude-opus-5-5", ...adaptive }, undefined, undefined],
  [{ ...own("claude-opus-5-5"), ...adaptive, thinking_block_binding: "off" }, undefined, undefined],
  [{ ...budget, thinking_block_binding: "drop_block" }, "drop_block", BINDING],
  [{ ...adaptive, thinking_block_binding: "error" }, "error", BINDING],
  [{ chat_options: { thinking: { type: "disabled" } }, thinking_block_binding: "drop_block" }, undefined, undefined],
  [{ ...written, thinking_block_binding: "off" }, "error", BINDING],
  [{ ...own("claude-opus-5-5"), ...written }, "error", BINDING],
  [{ ...own("claude-opus-4-5"), ...budget }, undefined, INTERLEAVED],
  [{ ...own("claude-opus-4-5"), ...budget, auto_interleaved_thinking: false }, undefined, undefined],
  [{ ...own("claude-haiku-4-5-20251001"), ...budget }, undefined, undefined],
  [{ ...own("claude-opus-4-6"), ...budget }, undefined, undefined],
  [budget, undefined, undefined],
  [{ chat_options: { additional_beta_flags: `["${INTERLEAVED}"]` } }, undefined, INTERLEAVED],
  [
    { ...own("m"), ...flags, chat_options: { ...budget.chat_options, additional_beta_flags: ["a"], betas: "b" } },
    undefined,
    `${INTERLEAVED},a,b,c`,
  ],
  [
    { ...flags, chat_options: { ...written.chat_options, betas: ["b"], extra_headers: { "Anthropic-Beta": "z" } } },
    "error",
    `${BINDING},z`,
  ],
])("Claude's thinking settings and beta flags, case %#", async (profile, behaviour, header) => {
  await using box = await connected({ api: "anthropic", profile, model: says("ok") });
  if ("base_url" in profile) beOwnAddress(box);
  await box.ask();
  expect(box.sent().thinking?.block_binding?.prefix_mismatch_behavior).toBe(behaviour);
  expect(box.model.requests[0]?.headers["anthropic-beta"]).toBe(header);
});

test("a thinking budget is fitted to a lowered output limit", async () => {
  await using box = await connected({ api: "anthropic", profile: budget, model: says("ok") });
  const budgets = [];
  for (const maxOutputTokens of [12_000, 8000, 2048, 100]) {
    await box.ask(undefined, { maxOutputTokens });
    budgets.push(box.sent().thinking?.budget_tokens);
  }
  expect(budgets).toEqual([8000, 4000, 1024, undefined]);
});

test("stale thinking costs one more request, and is never sent again, though new thinking is", async () => {
  await using box = await connected({ api: "anthropic", profile: adaptive, model: thinks });
  box.model.configure({ bindsThinking: true });
  const messages = [user("a summary"), ...answered(await box.ask([user("the original")]))];
  messages.push(...answered(await box.ask(messages)));
  await box.connect();
  await box.ask(JSON.parse(JSON.stringify(messages)));
  expect(box.model.requests.map(({ raw }) => raw.split('"signature"').length - 1)).toEqual([0, 1, 0, 1]);
  expect(box.model.refusals).toEqual([expect.stringContaining("bound to a different conversation")]);
});

test.each([
  ["drop_block", { stop: "done" }],
  ["error", { code: "stale_reasoning", transient: false, detail: expect.stringContaining("Invalid `signature`") }],
])("with %s, stale thinking is not tried again", async (thinking_block_binding, outcome) => {
  await using box = await connected({
    api: "anthropic",
    profile: { ...adaptive, thinking_block_binding },
    model: thinks,
  });
  box.model.configure({ bindsThinking: true });
  const messages = [user("a summary"), ...answered(await box.ask())];
  expect(await box.ask(messages).catch((error) => error)).toMatchObject(outcome);
  expect(box.model.requests).toHaveLength(2);
});

test.each(apis)("%s: reasoning that the service cannot verify is left out, once", async (api) => {
  const said = {
    chat_completions: "Corrupted thought signature.",
    responses: "The encrypted content for item rs_1 could not be verified.",
    anthropic: "messages.1.content.0: Invalid `signature` in `thinking` block",
  }[api];
  await using box = await connected({ api, model: [thinks, fails(400, said), fails(400, said)] });
  await box.failure([user("hi"), ...answered(await box.ask())]);
  expect(box.model.requests.map(({ raw }) => raw.includes("Hm."))).toEqual([false, true, false]);
});
