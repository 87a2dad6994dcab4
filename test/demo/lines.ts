import type { Answer } from "../model/index.ts";

/** Ends every reply after which the script has nothing left to do. */
export const SIGN_OFF = "*This reply was scripted. The tools, the edits and the test runs are real.*";
export const FAILING_TEST = "the shares add up to the bill";
export const FIX = `  const share = Math.floor(cents / people);
  const leftover = cents % people;
  return Array.from({ length: people }, (_, i) => share + (i < leftover ? 1 : 0));`;
const FAULT = `  const share = Math.round(cents / people);
  return Array.from({ length: people }, () => share);`;

const runTests = (shell: string, reason: string): Answer["calls"] => [
  { name: shell, args: { command: "node --test --test-reporter=./report.js", reason } },
];

/** Everything that the demo's model can say. */
export const lines = {
  search: {
    reasoning: "One test in this project fails. First find what the tests cover, then read that code.",
    text: "I'm a scripted demo, so whatever you ask, I'll fix this project's failing test. Let me find the tests.",
    calls: [{ name: "grep", args: { pattern: "^test\\(", glob: "*.js", context_lines: 0 } }],
  },
  read: {
    text: "They are all in one file. I'll read it beside the code that it covers.",
    calls: ["test/bill.test.js", "src/bill.js"].map((path) => ({ name: "read_file", args: { path } })),
  },
  reproduce: (shell: string): Answer => ({
    reasoning: "Rounding each share on its own looks wrong. See it fail before changing anything.",
    text: "I suspect the rounding in `splitBill`. Running the tests will tell.",
    calls: runTests(shell, "See which test fails, and how"),
  }),
  edit: {
    text: "There it is: $100.00 between three people rounds to $33.33 each, and **a cent goes missing**. I'll round down and hand out what is left over.",
    calls: [{ name: "edit_file", args: { path: "src/bill.js", old_string: FAULT, new_string: FIX } }],
  },
  verify: (shell: string): Answer => ({ text: "Now the tests again.", calls: runTests(shell, "Check the fix") }),
  fixed: {
    text: `## Fixed: all the tests pass

\`splitBill\` rounded each share on its own, so the shares could add up to more or less than the bill. Now it rounds down and gives the leftover cents to the first few people:

\`\`\`js
splitBill(10000, 3); // [3334, 3333, 3333]
\`\`\`

- The shares always add up to the bill.
- Nobody pays over a cent more than anyone else.

${SIGN_OFF}`,
  },
  alreadyPassing: {
    text: `The tests already pass, so there is nothing to fix. Run \`npm run demo\` again for a fresh copy of the project.\n\n${SIGN_OFF}`,
  },
  otherFailure: {
    text: `The run failed, but not in the way that my script expects, so I have changed nothing.\n\n${SIGN_OFF}`,
  },
  stillFailing: {
    text: `I made the edit, but **the tests still fail**, and a script cannot work out why. The output is above.\n\n${SIGN_OFF}`,
  },
  notRun: {
    text: "The tests did not run to the end, so I can't say whether they pass. Send any message and I'll ask again.",
  },
  notEdited: { text: "The edit was not made, so the test still fails. Send any message and I'll try it again." },
  over: {
    text: `I'm a script, not a model: that one task is all I know, and I can't read what you type.

To work with a real model, stop the demo with Ctrl+C in its terminal and run:

\`\`\`sh
export ANTHROPIC_API_KEY=...   # or OPENAI_API_KEY
npm start
\`\`\`

With no key set, icode opens a short set-up, where you can also point it at a local model.`,
  },
};
