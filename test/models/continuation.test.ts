import { expect, test } from "vitest";
import { reads, small, talk, WINDOW, withNotes } from "../context/support.ts";
import { calls, fails, raw, replies, says } from "../model/index.ts";
import { answered, connected, events, user } from "./support.ts";

const stored = { api: "responses", profile: { chat_options: { store: true } } } as const;
/** The response that each request goes on from, and what it adds. */
const chain = ({ model }) =>
  model.requests.map(({ body }) => [body.previous_response_id, ...body.input.map(({ type, role }) => role ?? type)]);

test("with store: true a session sends only what is new", async () => {
  const look = replies({ reasoning: "Hm.", calls: [{ name: "glob", args: { pattern: "*.md" } }] });
  const expired = fails(400, { error: { message: "Previous response with id 'resp_3' not found." } });
  await using box = await small({ ...stored, model: [look, says("None."), says("Two."), expired, says("Three.")] });
  const core = await talk(box);
  for (const text of ["Look.", "Again.", "Once more."]) expect(await core.turn(text)).toBe("done");
  const whole = [
    "user",
    "reasoning",
    "function_call",
    "function_call_output",
    "assistant",
    "user",
    "assistant",
    "user",
  ];
  expect(chain(box)).toEqual([
    [undefined, "user"],
    ["resp_1", "function_call_output"],
    ["resp_2", "user"],
    ["resp_3", "user"],
    [undefined, ...whole],
  ]);
  expect(box.model.requests[0].toolNames).not.toContain("compress_context");
});

test("a stored conversation keeps room for replies, and is compacted only once the service refuses it", async () => {
  await using box = await small({ ...stored, model: [...Array(12).fill(reads(3000)), says("Done.")] });
  // As with `truncation: auto`.
  box.model.configure({ windowTokens: WINDOW * 10 });
  const core = await talk(box);
  expect([await core.turn("Read it."), core.entries("compaction")]).toEqual(["done", []]);
  expect(box.model.requests.at(-1).maxOutputTokens).toBe(WINDOW / 4);

  box.model.play(withNotes([(reply) => reply.overflow({ input: 1, output: 0 }), says("Fits.")]));
  expect([await core.turn("More."), core.entries("compaction").length]).toEqual(["done", 1]);
  expect(box.model.requests.at(-1).body.previous_response_id).toBeUndefined();
});

test("the whole conversation is sent whenever the service's copy may differ from ours", async () => {
  const output = [{ type: "message", content: [{ type: "output_text", text: "Hi" }] }];
  const keepsNothing = raw(events({ type: "response.completed", response: { id: "r", store: false, output } }));
  const cut = replies({ text: "Half", stop: "length" });
  const needsAnId = replies({ calls: [{ name: "read", id: "" }] });
  await using box = await connected(stored);
  for (const step of [keepsNothing, cut, needsAnId]) {
    const messages = [user("hi")];
    box.model.play([step, says("ok")]);
    await box.ask([...messages, ...answered(await box.ask(messages)), user("more")]);
  }

  const [first, second] = [user("hi"), user("and")];
  box.model.play(calls("read"));
  const reply = answered(await box.ask([first, second]));
  await box.ask([first, second, ...reply], { side: true });
  await box.ask([first, user("changed"), ...reply]);
  // As after a rollback and a redo.
  await box.ask([first, user("changed"), ...answered({ text: "Another reply." }), user("more")]);
  expect(chain(box).map(([previous]) => previous)).toEqual(Array(10).fill(undefined));
});
