import * as z from "zod";
import { described } from "./phrases.ts";
import { after, race, upon } from "./race.ts";
import { defineTool, harmless, type Outcome, type RunHooks, type Workspace } from "./tool.ts";

export const sleep = defineTool({
  name: "sleep",
  kind: "sleep",
  description: described("Wait.", "Ends early when a background command finishes or the user writes."),
  input: z.strictObject({ seconds: z.coerce.number().min(0).max(3600), reason: z.string().optional() }),
  labelledBy: ({ seconds, reason }) => `${Number(seconds) || 0}s${reason ? ` · ${reason}` : ""}`,
  plan: ({ seconds }, workspace) => harmless(`Wait ${seconds} s`, (hooks) => wait(seconds, workspace, hooks)),
});

async function wait(seconds: number, { inbox, session }: Workspace, { callId, signal }: RunHooks): Promise<Outcome> {
  const startedMs = Date.now();
  const waking = race<"timeout" | "woken" | "skipped">(
    signal,
    after(inbox.hasMessage || inbox.news.length > 0 ? 0 : seconds * 1000),
    upon(inbox, "wake", () => "woken"),
    upon(session.user, "stop_waiting", () => "skipped"),
  );
  session.emit({ type: "sleeping", callId, untilMs: startedMs + seconds * 1000 });
  const ending = await waking;
  session.emit({ type: "sleeping", callId });
  signal.throwIfAborted();
  const causes = [
    ...(ending === "skipped" ? ["The user skipped the rest."] : []),
    ...(inbox.hasMessage ? ["The user has sent a message."] : []),
    ...inbox.news.splice(0),
  ];
  const summary = ending === "skipped" ? ending : causes.length > 0 ? "woken" : "";
  const text = [`Waited ${Math.round((Date.now() - startedMs) / 1000)} s.`, ...causes].join(" ");
  return { text, view: { kind: "summary", summary } };
}
