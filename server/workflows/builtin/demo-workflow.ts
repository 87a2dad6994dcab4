// A tour of the builder: a question, a switch, parallel agents, a join and a loop. It changes no file.
import { type Value, WorkflowBuilder } from "icode/workflows";

interface Draft {
  draft: string;
  isApproved: boolean;
}

const builder = new WorkflowBuilder("Introduce this project", {
  description: "Reads the project and writes an introduction to it. Give quick or deep as the input, or be asked.",
});

/** A read-only agent whose task is the same in every run. */
const reader = (name: string, task: string): { id: string } =>
  builder.agent(name, { profile: "Explore", instructionsSuffix: `Your task: ${task} Keep it under 300 words.` });

const depth = builder.code(
  "depth",
  async ({ text }, context) => {
    let choice = /^\s*(quick|deep)\s*$/i.exec(text)?.[1];
    choice ??= await context
      .ask({
        header: "Depth",
        question: "How closely should the project be read?",
        options: [
          { label: "Quick", description: "One agent skims it" },
          { label: "Deep", description: "Three agents read it side by side" },
        ],
      })
      .then((answer) => answer.choice ?? answer.text);
    return { text: "Read the project in the working directory.", data: { isDeep: /deep/i.test(choice ?? "") } };
  },
  { timeout: null },
);

const skim = reader("skim", "find out what the project is for, how it is laid out and how it is run.");
const deep = builder.code("deep", ({ text }) => text);
const readers = [
  reader("purpose", "find out what the project is for, and who uses it."),
  reader("structure", "find out how the code is laid out, and how its parts work together."),
  reader("usage", "find out how the project is installed, run and tested."),
];
builder.switch(depth, [[({ data }: Value<{ isDeep: boolean }>): boolean => data?.isDeep === true, deep]], skim);
for (const each of readers) builder.edge(deep, each);

const polish = builder.loop<Draft>("polish", {
  maxIterations: 2,
  until: ({ data }) => data?.isApproved === true,
  body(scope) {
    const write = scope.agent("write", {
      profile: "QA",
      instructionsSuffix:
        "From the notes that you are given, or a draft and its review, write an introduction to the project for a new colleague. Reply with the introduction alone.",
    });
    const review = scope.agent("review", {
      profile: "Explore",
      instructionsSuffix:
        "Check the introduction that you are given against the project. If it is right and clear, reply APPROVED and nothing else. Otherwise list what to change.",
    });
    const verdict = scope.code("verdict", (value) => value);
    scope.edge(write, review);
    scope.join([write, review], verdict, {
      combine(deliveries): Value<Draft> {
        const [draft = "", notes = ""] = deliveries.map(({ value }) => value.text);
        const data = { draft, isApproved: /^\W*APPROVED\W*$/i.test(notes) };
        return { text: `## Draft\n\n${draft}\n\n## Review\n\n${notes}`, data };
      },
    });
    return [write, verdict];
  },
});
builder.join([skim, ...readers], polish);

const introduction = builder.code<Draft>("introduction", ({ data }) => data?.draft ?? "");
builder.edge(polish, introduction);
builder.start(depth);
builder.output(introduction);

export const workflow = builder.build();
