import * as z from "zod";
import type { Question } from "./events.ts";
import { described } from "./phrases.ts";
import { after, race, upon } from "./race.ts";
import { defineTool, harmless, type Outcome, type RunHooks, type Workspace } from "./tool.ts";

const option = z.strictObject({ label: z.string().trim().min(1), description: z.string().optional() });
const question = z.strictObject({
  question: z.string().trim().min(1),
  header: z.string().optional().describe("Up to 12 characters"),
  options: z
    .array(option)
    .refine(({ length }) => length !== 1 && length <= 4, "give 2 to 4 options, or none")
    .default([])
    .describe("2 to 4, or none"),
  multi_select: z.boolean().default(false),
});

const DECIDE = "Choose the safest course yourself, and say which.";

export const askUser = defineTool({
  name: "ask_user",
  kind: "ask_user",
  description: described(
    "Ask the user to decide what you cannot find out.",
    "They can always type an answer of their own.",
  ),
  input: z.strictObject({ questions: z.array(question).min(1).max(5) }),
  labelledBy: ({ questions }) => (questions as Question[]).map((each) => each.question).join(" "),
  plan: ({ questions }, workspace) =>
    harmless(questions.map((each) => each.question).join("\n"), (hooks) => ask(questions, workspace, hooks)),
});

async function ask(
  questions: Question[],
  { session, settings, secrets }: Workspace,
  { callId, signal }: RunHooks,
): Promise<Outcome> {
  const seconds = settings["tools.ask_user.timeout_seconds"];
  const answering = race<string[][] | "skipped" | "timeout">(
    signal,
    upon(session.user, "answers", (id: string, answers?: string[][]) =>
      id === callId ? (answers ?? "skipped") : undefined,
    ),
    ...(seconds ? [after(seconds * 1000)] : []),
  );
  session.emit({ type: "questions", callId, questions });
  const given = await answering;
  session.emit({ type: "questions_closed", callId });
  signal.throwIfAborted();
  if (typeof given === "string") {
    const text = given === "timeout" ? `Nobody answered within ${seconds} s.` : "The user chose not to answer.";
    return { text: `${text} ${DECIDE}`, view: { kind: "summary", summary: given === "timeout" ? "no answer" : given } };
  }
  const answers = questions.map(({ question }, index) => ({
    question,
    answer: secrets.mask(given[index]?.join("; ") ?? ""),
  }));
  const lines = answers.map(({ question, answer }) => `${question}\n${answer ? `Answer: ${answer}` : "Not answered."}`);
  return { text: lines.join("\n\n"), view: { kind: "answers", answers } };
}
