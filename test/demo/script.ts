import { setTimeout as sleep } from "node:timers/promises";
import { type Answer, type SeenRequest, type Step, words } from "../model/index.ts";
import { FAILING_TEST, lines, SIGN_OFF } from "./lines.ts";

const THINK_MS = 500;
const WORD_MS = 40;

/** The next answer follows from the conversation alone, so a new session, a decline or an interrupt needs no state. */
function nextAnswer({ messages, toolNames }: SeenRequest): Answer {
  const said = messages.filter((message) => message.role === "assistant");
  if (said.some(({ text }) => text.includes(SIGN_OFF))) return lines.over;

  const shell = toolNames.find((name) => /^(\w*sh|shell|powershell|cmd)$/.test(name));
  if (!shell) throw new Error(`There is no shell among the tools: ${toolNames.join(", ")}.`);
  const names = new Map(said.flatMap(({ calls }) => calls.map(({ id, name }) => [id, name])));
  const results = messages
    .filter((message) => message.role === "tool")
    .map(({ callId, text }) => ({ tool: names.get(callId), text }));
  if (!results.some(({ tool }) => tool === "grep")) return lines.search;
  if (!results.some(({ tool }) => tool === "read_file")) return lines.read;

  // A step that came to nothing is tried again only when the user says so: with a message, or with Continue.
  const last = messages.at(-1);
  const justTried = last?.role === "tool" && !/interrupted/i.test(last.text) ? names.get(last.callId) : undefined;
  const [before, after] = results.flatMap(({ tool, text }) => {
    const code = tool === shell && /\[exit_code: (\d+)\]\s*$/.exec(text)?.[1];
    return code ? [{ passed: code === "0", text }] : [];
  });
  if (!before) return justTried === shell ? lines.notRun : lines.reproduce(shell);
  if (before.passed) return lines.alreadyPassing;
  if (!before.text.includes(`✖ ${FAILING_TEST}`)) return lines.otherFailure;
  const edited = results.some(({ tool, text }) => tool === "edit_file" && text.startsWith("Edited "));
  if (!edited) return justTried === "edit_file" ? lines.notEdited : lines.edit;
  if (!after) return justTried === shell ? lines.notRun : lines.verify(shell);
  return after.passed ? lines.fixed : lines.stillFailing;
}

/** Fixes the sample's failing test. `pace` multiplies every pause. */
export function demoScript(pace: number): Step {
  const pause = async (ms: number): Promise<void> => (pace > 0 ? sleep(ms * pace) : undefined);
  return async (reply, request) => {
    const answer = nextAnswer(request);
    await pause(THINK_MS);
    for (const kind of ["reasoning", "text"] as const) {
      for (const word of words(answer[kind] ?? "")) {
        if (reply.over) return;
        reply[kind](word);
        await pause(WORD_MS);
      }
    }
    for (const { name, args } of answer.calls ?? []) reply.call(name, args);
    // About four characters to a token.
    const tokens = (text: string): number => Math.ceil(text.length / 4);
    reply.end({ usage: { input: tokens(request.raw), output: tokens(JSON.stringify(answer)) } });
  };
}
