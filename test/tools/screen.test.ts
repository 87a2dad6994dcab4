import { expect, test } from "vitest";
import { calls, says } from "../model/index.ts";
import { keys } from "../support/terminal.ts";
import { click, gated, ready, waitForInput } from "../tui/helpers.ts";
import { isRunning } from "./workshop.ts";

const questions = [
  {
    question: "Which database should the service use?",
    header: "Database",
    options: [
      { label: "PostgreSQL", description: "Already running in staging" },
      { label: "SQLite", description: "One file, no server\x1b[2J" },
    ],
  },
  {
    question: "Which checks should run?",
    header: "Checks",
    multi_select: true,
    options: [{ label: "Lint" }, { label: "Types" }, { label: "Tests" }],
  },
  { question: "What shall it be called?" },
];

test("questions are answered tab by tab and reviewed, and keys in flight go to the draft", async () => {
  const asking = gated(calls("ask_user", { questions }));
  await using app = await ready({
    model: [
      asking.step,
      calls("ask_user", { questions: questions.slice(2) }),
      says("Noted."),
      calls("ask_user", { questions: questions.slice(0, 1) }),
      says("Fine."),
    ],
  });
  app.type("set it up\rso");
  await waitForInput(app, "so");
  asking.release();
  await app.screen.waitFor("Tab to answer");
  app.type(` ${keys.down}1`);
  await waitForInput(app, "so 1");
  app.type(`${keys.tab}${keys.down}`);
  await app.screen.waitFor("› ○ SQLite");
  app.type(`\r ${keys.down}${keys.down} docs`);
  await app.screen.waitFor(/\[✓\] Lint.*\[ \] Types.*\[✓\] Tests.*\[✓\] docs/s);
  app.type("\r\r");
  await app.screen.waitFor(/SQLite.*Lint; Tests; docs.*No answer.*Send answers/s);
  expect(app.model.requests).toHaveLength(1);
  click(app, "Question 3");
  app.type("ledger\r\r");
  expect((await app.model.waitForRequest(2)).toolResults[0]).toMatch(
    /use\?\nAnswer: SQLite\n\n.*Answer: Lint; Tests; docs\n\n.*Answer: ledger$/s,
  );

  await app.screen.waitFor(/→ ledger.*Tab to answer/s);
  app.resize(24, 10);
  app.type(`${keys.tab}${keys.tab}${keys.down}`);
  await app.screen.waitFor(/│ +Send answers +│\n│ +Don't answer +│/);
  app.type("\r");
  expect((await app.model.waitForRequest(3)).toolResults.at(-1)).toContain("chose not to answer");
  app.resize(100, 30);
  await app.screen.waitFor("Noted.");
  await waitForInput(app, "so 1");

  // With no draft and no typing, the question takes the keys by itself.
  app.type("\r");
  await app.screen.waitFor("› ○ PostgreSQL");
  app.type("neither\r\r");
  expect((await app.model.waitForRequest(5)).toolResults.at(-1)).toMatch(/Answer: neither$/);
});

test("Ctrl+B moves a command and skips a wait; the list shows output and stops it; the plan is back after a resume", async () => {
  const todos = [
    { content: "Read the code", status: "completed" },
    { content: "Start the server", status: "in_progress", active_form: "Starting the server" },
    { content: "Check the page" },
  ];
  await using app = await ready({
    env: { ICODE_DEFAULT_APPROVAL_MODE: "bypass" },
    model: [
      calls("todo_write", { todos }),
      calls("explore_agent", { description: "Find the entry point", prompt: "find it" }),
      calls("glob", { pattern: "*.js" }),
      says("It is in src/main.js:1."),
      calls("bash", { command: "echo $$; until [ -e go ]; do sleep 0.02; done; echo listening$?; sleep 600" }),
      calls("bash", { command: "sleep 601 & echo $!" }),
      calls("sleep", { seconds: 600, reason: "for the server" }),
      says("It is up."),
    ],
  });
  app.type("serve\r");
  await app.screen.waitFor(/│ \d+ .*▸ Starting the server.*Ctrl\+B Background/s);
  app.type(keys.ctrl("b"));
  await app.screen.waitFor(/2 background commands.*Waiting, \d+m \d+s left/s);
  app.type(keys.ctrl("b"));
  await app.screen.waitFor(/skipped.*It is up\..*▸ Start the server/s);
  const [first, second] = app.model.requests
    .at(-1)
    .toolResults.slice(2)
    .map((text) => Number.parseInt(text, 10));

  app.type(`/background\r${keys.up}`);
  await app.screen.waitFor("› echo $$");
  app.box.writeFiles({ go: "" });
  await app.screen.waitFor("listening0");
  app.type("s");
  await app.screen.waitFor("Ended");
  expect([first, second].map(isRunning)).toEqual([false, true]);
  app.type(keys.ctrl("b"));
  await app.screen.waitForGone("Background commands");

  app.type("/exit\r");
  await app.screen.waitFor(/This stops 1 background command.*sleep 601/s);
  app.type(`${keys.down}\r`);
  await app.exited;
  expect(isRunning(second)).toBe(false);
  await using again = await ready({ box: app.box, args: ["-c"] });
  await again.screen.waitFor(/✓ Read the code +1 of 3 done\n +▸ Start the server/);
});

test("a rollback brings the earlier plan back, and stops only the commands of the turns that it discards", async () => {
  const turn = (name: string) => [
    calls("todo_write", { todos: [{ content: `Plan ${name}` }] }),
    calls("bash", { command: "sleep 600 & echo $!" }),
    says(`Turn ${name} is over.`),
  ];
  await using app = await ready({
    env: { ICODE_DEFAULT_APPROVAL_MODE: "bypass" },
    model: [...turn("one"), ...turn("two")],
  });
  for (const name of ["one", "two"]) {
    app.type(`${name}\r`);
    await app.screen.waitFor(new RegExp(`Turn ${name} is over.*○ Plan ${name}.*✓ Done`, "s"));
  }
  const pids = [2, 5].map((request) => Number.parseInt(app.model.requests[request].toolResults.at(-1), 10));
  app.type("/rollback 1\r");
  await app.screen.waitFor("This stops 1 background command");
  app.type(`${keys.down}\r`);
  await app.screen.waitFor(/○ Plan one.*1 background command:/s);
  expect(pids.map(isRunning)).toEqual([true, false]);
});
