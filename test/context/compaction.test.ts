import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { calls, fails, overflows, replies } from "../model/index.ts";
import { prose, reads, says, sent, sessionFiles, sideKind, small, talk, WINDOW, withNotes } from "./support.ts";

const times = (count: number, each) => Array.from({ length: count }, (_, i) => each(i));
const sides = (box) => box.model.requests.filter(sideKind);
/** A step that costs tokens which trimming cannot take back. */
const toils = (i: number) => says(`Step ${i}. ${prose(1500)}`, ["read_file", { path: "big.txt", limit: 1 }]);

test("old results are trimmed first, with no request, and requests extend each other on either side of a resume", async () => {
  await using box = await small({ model: [...times(9, () => reads(3000)), says("Done."), says("Again.")] });
  const core = await talk(box);
  expect(await core.turn("Read it.")).toBe("done");
  const [compaction, ...more] = core.entries("compaction");
  expect([more, sides(box)]).toEqual([[], []]);
  expect(compaction.tokensAfter).toBeLessThan(WINDOW / 2);
  const { toolResults } = box.model.requests.at(-1);
  expect(toolResults[0]).toContain("trimmed");
  expect(toolResults.at(-1)).toBe(core.entries("tool_result").at(-1).result.text);
  const limits = box.model.requests.map(({ maxOutputTokens }) => maxOutputTokens);
  expect([limits[0], Math.min(...limits) < 12_000]).toEqual([16_000, true]);
  await core.close();

  const resumed = await talk(box, { continueLatest: true });
  expect(resumed.events[0].entries[0]).toMatchObject({ type: "compaction" });
  await resumed.turn("More.");
  expect(box.model.requests.slice(1).filter(({ extendsLast }) => !extendsLast)).toHaveLength(1);
  expect(box.model.overflows).toEqual([]);
});

test("then the calls of finished turns go, and what was said stays", async () => {
  const writes = (i: number) =>
    replies({ text: `Note ${i}.`, calls: [{ name: "read_file", args: { path: prose(2000) } }] });
  await using box = await small({ model: times(12, (i) => [writes(i), says(`Answer ${i}.`)]).flat() });
  const core = await talk(box);
  for (let i = 0; i < 12; i++) await core.turn(`Question ${i}.`);
  expect(sides(box)).toEqual([]);
  expect(sent(box)).toContain("Question 0.\nNote 0.\n\nAnswer 0.\nQuestion 1.");
});

test.each(["chat_completions", "responses", "anthropic"] as const)(
  "then finished turns are summarised, and then the task gets Last Words; the plan and the to-do list stay: %s",
  async (api) => {
    const plan = "Here is my plan:\n1. Paint the fence\n2. Wax the car";
    const todos = [{ content: "Sand the floor", status: "in_progress" }];
    const agent = `name: Code\ntools:\n  builtins: [filesystem.read, todo]\ncompaction:\n  last_words_template: Keep the dead ends.\n  last_words_max_output_tokens: 900`;
    const steps = [
      says(`Chatter. ${prose(6000)}`),
      says(plan),
      calls("todo_write", { todos }),
      ...times(30, toils),
      says("Done."),
    ];
    await using box = await small({ api, model: withNotes(steps), files: { "~/.icode/agents/Code.yaml": agent } });
    const core = await talk(box);
    for (const text of ["Hello.", "What now?", "Yes, go ahead."]) expect(await core.turn(text)).toBe("done");

    expect(core.entries("compaction")[0]).toMatchObject({
      summary: "The summary text.",
      lastWords: "The last_words text.",
    });
    expect(core.entries("compaction").length).toBeGreaterThan(1);
    const asked = sides(box).at(-1);
    expect([asked.maxOutputTokens, asked.userTexts.at(-1).includes("Keep the dead ends.")]).toEqual([900, true]);
    if (api !== "anthropic") expect(asked.tokens.cached).toBeGreaterThan(asked.tokens.input * 0.9);
    for (const kept of [
      "The summary text.",
      "</summary>\nYes, go ahead.",
      "The last_words text.",
      plan,
      "Sand the floor",
      "Step 29.",
    ])
      expect(sent(box).split(kept), kept).toHaveLength(2);
    expect(sent(box)).not.toMatch(/Chatter|Step 0\./);
    expect([box.model.refusals, box.model.overflows]).toEqual([[], []]);
  },
);

test("/compact takes an instruction, shrinks its input when it fails, gives up, and can be interrupted", async () => {
  await using box = await small({ model: says(prose(2000)) });
  const core = await talk(box);
  await core.compact();
  expect(core.warnings()).toEqual(["nothing_to_compact"]);
  for (const text of ["One.", "Two.", "Three."]) await core.turn(text);

  box.model.play([fails(500), calls("glob"), overflows(), overflows(), overflows()]);
  await core.compact();
  expect(core.warnings().at(-1)).toBe("compaction_failed");
  const [whole, half, quarter] = sides(box)
    .slice(2)
    .map(({ tokens }) => tokens.input);
  expect([half < whole * 0.7, quarter < half * 0.7, sides(box).length]).toEqual([true, true, 5]);

  box.model.play([(reply) => reply.closed]);
  core.send({ type: "compact", instruction: "" });
  await box.model.waitForRequest(9);
  core.send({ type: "interrupt" });
  await core.idle();
  expect(core.entries("compaction")).toEqual([]);

  box.model.play([says("Still here."), says("In short."), says("Fine.")]);
  await core.turn("Four.");
  expect(sent(box)).toContain("One.");
  await core.compact("Keep the numbers");
  expect(sent(box)).toContain("The user adds: Keep the numbers");
  await core.turn("Five.");
  expect(sent(box)).toMatch(/^<summary>[\s\S]*In short\.[\s\S]*Four\.\nStill here\.\nFive\.$/);
  expect(sent(box)).not.toContain("One.");
});

test("an overflow is answered by one compaction and one more request; after a second, the next request compacts first", async () => {
  const long = says(prose(1000));
  const steps = [long, long, overflows(), ...times(8, () => long), overflows(), overflows(), long, long];
  await using box = await small({ model: withNotes(steps) });
  const core = await talk(box);
  for (let i = 0; i < 10; i++) expect(await core.turn("More.")).toBe("done");
  expect(core.entries("compaction")).toHaveLength(1);
  expect(await core.turn("Too much.")).toBe("failed");
  expect(core.entries("compaction")).toHaveLength(2);
  expect(core.entries("turn_end").at(-1).problem.code).toBe("context_overflow");
  await core.close();

  const resumed = await talk(box, { continueLatest: true });
  expect(await resumed.turn("Five.")).toBe("done");
  expect(await resumed.turn("Six.")).toBe("done");
  expect(resumed.entries("compaction")).toHaveLength(1);
});

test("results in a batch, or a prompt, that exceed the window are cut down and saved, in any script", async () => {
  const batch = replies({ calls: times(40, () => ({ name: "read_file", args: { path: "cjk.txt" } })) });
  await using box = await small({
    model: withNotes([batch, says("Read."), says("Seen."), calls("glob", { pattern: prose(40_000) }), says("Oops.")]),
    files: { "cjk.txt": `${"漢字かな😀".repeat(20)}\n`.repeat(300) },
  });
  const core = await talk(box);
  expect(await core.turn("Read.")).toBe("done");
  expect(box.model.requests.at(-1).toolResults).toHaveLength(40);

  const huge = `START ${"界😀 mixed ".repeat(60_000)} END`;
  expect(await core.turn(huge)).toBe("done");
  const [, path] = /START[\s\S]* END\n.*The whole is in (\S+):/.exec(sent(box));
  expect(readFileSync(path, "utf8") === huge).toBe(true);
  expect(core.warnings()).toEqual(["prompt_shortened"]);

  expect(await core.turn("Make a huge call.")).toBe("done");
  expect([box.model.refusals, box.model.overflows]).toEqual([[], []]);
});

test("estimates follow a denser tokenizer; context.disabled never compacts; a server that trims is reported once", async () => {
  const steps = [...times(8, () => reads(2500)), says("Done.")];
  await using box = await small({ model: withNotes(steps) });
  box.model.configure({ tokenScale: 1.7 });
  expect(await (await talk(box)).turn("Read.")).toBe("done");
  expect(box.model.overflows).toEqual([]);

  box.writeFiles({ "~/.icode/settings.yaml": "context:\n  disabled: true" });
  box.model.play(steps);
  const off = await talk(box);
  expect([await off.turn("Read."), off.entries("compaction"), off.warnings()]).toEqual(["failed", [], []]);

  box.model.configure({ tokenScale: 1, windowTokens: undefined, trimsTo: 4096 });
  box.model.play(steps);
  const trimmed = await talk(box);
  await trimmed.turn("Read.");
  expect(trimmed.warnings()).toEqual(["prompt_trimmed"]);
});

test("the model can fold turns, list them, and ask about what was folded", async () => {
  const fold = calls("compress_context", { marker_id: "turn_2", summary: "We chose a code." });
  await using box = await small({
    model: withNotes([
      says("The code is 4471."),
      says("Noted."),
      calls("compress_context", { marker_id: 3, summary: "Too soon." }),
      fold,
      fold,
      calls("list_compressed_contexts"),
      calls("recall_context", { question: "Which code?", compressed_context_id: "block_1" }),
      calls("recall_context", { question: "What was noted?", turn: 2 }),
      calls("recall_context", { question: "And here?", compressed_context_id: "block_9" }),
      says("Done."),
    ]),
  });
  const core = await talk(box);
  for (const text of ["Pick a code.", "Remember it.", "Tidy up."]) await core.turn(text);
  expect(box.model.requests.at(-1).toolResults).toEqual([
    expect.stringContaining("no finished turn"),
    "The turns up to turn_2 are now block_1.",
    expect.stringContaining("compacted already"),
    "block_1 (turns 1-2): We chose a code.\nturn_3: Tidy up.\nturn_2: Remember it.\nturn_1: Pick a code.",
    "The recall text.",
    "The recall text.",
    expect.stringContaining("Name a block"),
  ]);
  expect(sent(box)).not.toContain("4471");
  const [block, turn] = sides(box).map(({ userTexts }) => userTexts[0]);
  expect([block, turn].map((text) => ["4471", "Noted.", "Tidy"].filter((word) => text.includes(word)))).toEqual([
    ["4471", "Noted."],
    ["Noted."],
  ]);
  expect(
    new Set(box.model.requests.filter((each) => !sideKind(each)).map(({ toolNames }) => toolNames.join())).size,
  ).toBe(1);
});

test("without raw history, what is compacted leaves the disk, saved output too, and the session goes on", async () => {
  const floods = (word: string) => calls("bash", { command: `yes ${word} | head -9000` });
  await using box = await small({
    context: { keep_raw_history: false, tool_output_max_chars: 3000 },
    env: { ICODE_DEBUG_LLM_RAW_HTTP_LOG: "1" },
    model: withNotes([
      says("Hi."),
      floods("zebra"),
      says(prose(5000)),
      floods("otter"),
      says("Recent."),
      says("On."),
      says("Back."),
    ]),
  });
  const holding = (word: string) =>
    Object.entries(sessionFiles(box)).flatMap(([path, text]) => (text.includes(word) ? path.split("/").at(-2) : []));
  const core = await talk(box);
  for (const text of ["Hello.", "Show me a zebra.", "Now another."]) await core.turn(text);
  expect(holding("zebra")).toContain("output");
  await core.compact();
  await core.turn("Go on.");
  await core.close();
  expect(holding("zebra")).toEqual([]);
  expect(holding("otter")).toContain("output");

  const resumed = await talk(box, { continueLatest: true });
  await resumed.turn("Again.");
  expect([box.model.requests.at(-1).extendsLast, resumed.warnings()]).toEqual([true, []]);
});

test("a sub-agent compacts its own conversation", async () => {
  const steps = [
    calls("explore_agent", { prompt: "Look around." }),
    ...times(20, toils),
    says("Found."),
    says("Done."),
  ];
  await using box = await small({ model: withNotes(steps) });
  const core = await talk(box);
  expect(await core.turn("Delegate.")).toBe("done");
  expect(sides(box).map(sideKind)).toContain("last_words");
  expect([core.entries("compaction"), box.model.overflows, box.model.requests.at(-1).toolResults]).toEqual([
    [],
    [],
    ["Found."],
  ]);
});

test("a process that dies in the middle of a compaction loses nothing, and the next one carries on", async () => {
  const steps = [...times(20, toils), says("Done.")];
  let hangs = true;
  const side = (reply) => (hangs ? reply.closed : reply.text("Notes."));
  await using box = await small({ model: withNotes(steps, side) });
  const core = await talk(box);
  core.prompt("Work.");
  await core.next("activity", ({ activity }) => activity.kind === "compacting");
  const before = await box.model.waitForRequest(core.entries("reply").length + 1);
  await core.suspend();

  hangs = false;
  const recovered = await talk(box, { recovery: { sessionId: core.events[0].session.id, queue: [], carryOn: true } });
  expect(await recovered.idle()).toBe("done");
  expect(sides(box)[1].messages).toEqual(before.messages);
  expect(core.entries("tool_start").length + recovered.entries("tool_start").length).toBe(20);
});

test("a rollback to before a compaction brings the original turns back, and a redo the summary", async () => {
  await using box = await small({ model: withNotes(says(prose(1000))) });
  const core = await talk(box);
  const go = async (to) => {
    core.send({ type: "undo", to, files: "none" });
    await core.next("undone");
    await core.idle();
  };
  for (const text of ["One.", "Two.", "Three."]) await core.turn(text);
  await core.compact();
  await go({ keep: 1 });
  await go("redo");
  core.prompt("Four.");
  await box.model.waitForRequest(5);
  expect(sent(box)).toMatch(/^<summary>[\s\S]*Four\.$/);
  await core.next("entry", ({ entry }) => entry.type === "turn_end");
  await core.idle();

  await go({ keep: 2 });
  await core.close();
  await (await talk(box, { continueLatest: true })).turn("Other.");
  expect(box.model.requests.at(-1).userTexts).toEqual(["One.", "Two.", "Other."]);
});
