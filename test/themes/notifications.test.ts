import { expect, test } from "vitest";
import { calls, fails, says } from "../model/index.ts";
import { ready } from "../tui/helpers.ts";

const [FOCUS, BLUR] = ["\x1b[I", "\x1b[O"];

test("each occasion marks the title, and notifies and rings unless the terminal has the focus", async () => {
  await using app = await ready({
    model: [
      says("Seen."),
      calls("write_file", { path: "a.txt", content: "x" }),
      calls("ask_user", { questions: [{ question: "Which one?" }] }),
      fails(400),
      says("Unseen."),
      calls("explore_agent", { description: "Look around", prompt: "look" }),
      fails(400),
    ],
  });
  const told = () => [...app.output.matchAll(/\x1b\]9;icode: ([^·]*) ·[^\x07]*\x07\x07/g)].map(([, what]) => what);
  const marked = (mark: string) => app.screen.waitFor(() => app.screen.title.startsWith(`${mark} `));
  app.type(`${FOCUS}one\r`);
  await marked("✓");
  app.type("two\r");
  await marked("?");
  expect(told()).toEqual([]);
  app.type(BLUR);
  await expect.poll(told).toEqual(["Needs your approval"]);
  await app.screen.waitFor("Y Approve");
  app.type("y");
  await app.screen.waitFor("Which one?");
  app.type("\tthis\r\r");
  await marked("✗");
  app.type("\r");
  await marked("✓");
  await expect.poll(told).toEqual(["Needs your approval", "Has a question", "Failed", "Finished"]);
  app.type("three\r");
  await marked("!");
  await expect.poll(() => told().slice(4)).toEqual(["Has a question"]);
});

test("in tmux the sequence is wrapped, a title stays text, and the settings are obeyed", async () => {
  await using app = await ready({
    env: { TMUX: "/nowhere,1,0", VTE_VERSION: "7600" },
    files: {
      "~/.icode/settings.yaml":
        "notifications: { suppress_when_focused: false, delivery: { sound: false }, events: { turn_error: false } }",
    },
    model: [fails(400), says("Over.")],
  });
  app.type(FOCUS);
  app.paste("a;b\x07\x9cc");
  app.type("\r");
  await app.screen.waitFor(() => app.screen.title.startsWith("✗"));
  app.type("\r");
  await app.screen.waitFor("Over.");
  const wrapped = () => app.output.match(/\x1bPtmux;.*?\x1b\\\x07?/g);
  await expect
    .poll(wrapped)
    .toEqual([
      expect.stringMatching(/^\x1bPtmux;\x1b\x1b\]777;notify;icode;Finished · a,b[^\x00-\x1f\x9c;]*c\x07\x1b\\$/),
    ]);
});
