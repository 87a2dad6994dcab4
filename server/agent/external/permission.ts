import type { RequestPermissionRequest, RequestPermissionResponse } from "@agentclientprotocol/sdk";
import { printableLine } from "../../base/printable.ts";
import { cutLine } from "../../tools/cap.ts";
import { diffView } from "../../tools/files/diff.ts";
import { locate, shortPath } from "../../tools/files/target.ts";
import { judgeCommand } from "../../tools/policy/command/judge.ts";
import type { ApprovalNeed, Subject, Verdict } from "../../tools/policy/need.ts";
import { type Finding, PathPolicy } from "../../tools/policy/paths.ts";
import type { ConcernText } from "../../tools/policy/phrases.ts";
import type { CallParts } from "../calls.ts";
import type { Scope } from "../scope.ts";
import { type Call, callSchema } from "./messages.ts";
import type { Minutes } from "./minutes.ts";

const MAX_TITLE_CHARS = 200;
const MAX_PATHS = 1000;
const READING = /^(read|search|fetch|think|execute)$/;

export interface Asker extends CallParts {
  minutes: Minutes;
  /** Where the agent works. */
  workdir: string;
  isReadOnly: boolean;
}

/** Puts an external agent's request through the session's approval. It is never granted more than that one call. */
export async function answerPermission(
  { toolCall, options }: RequestPermissionRequest,
  asker: Asker,
  signal: AbortSignal,
): Promise<RequestPermissionResponse> {
  const { scope, approvals, minutes, isReadOnly } = asker;
  const { noted, call } = minutes.note(callSchema.parse(toolCall));
  const offered = (wanted: string): string | undefined => options.find(({ kind }) => kind === wanted)?.optionId;
  const decide = async (): Promise<Verdict> => {
    if (isReadOnly) return { approved: false, message: "Refused, since the agent that called it is read-only." };
    if (offered("allow_once") === undefined)
      return { approved: false, message: "It offered no way to allow this once." };
    const { title, rawInput: input, locations, content } = call;
    const asked = { id: noted.id, name: noted.name, arguments: JSON.stringify({ title, input, locations, content }) };
    return approvals.decide({ call: asked, need: await needOf(call, asker, signal), scope }, signal);
  };
  const verdict = await decide();
  if (!verdict.approved) minutes.settle(noted, { status: "declined", text: verdict.message });
  const optionId = offered(verdict.approved ? "allow_once" : "reject_once");
  return { outcome: optionId === undefined ? { outcome: "cancelled" } : { outcome: "selected", optionId } };
}

/** What it says that it will touch is judged as if one of our own tools were to. */
async function needOf(call: Call, { scope, workdir }: Asker, signal: AbortSignal): Promise<ApprovalNeed> {
  const { toolboxOptions: options, kit } = scope;
  const { cwd, env, secrets, agent } = options;
  const policy = new PathPolicy({
    ...options,
    agent: { ...agent, tools: { ...agent.tools, shell_filter: undefined } },
  });
  const { command, path, file_path } = Object(call.rawInput);
  const changed = new Set(call.content?.flatMap((each) => each.path ?? []));
  const named = new Set<unknown>([...changed, ...(call.locations ?? []).map((each) => each.path), path, file_path]);
  const paths = [...named].filter((each) => typeof each === "string");
  const findings: Finding[] = paths.slice(0, MAX_PATHS).flatMap((each) => {
    const target = locate(each, { cwd: workdir, env });
    return READING.test(call.kind ?? "") && !changed.has(each) ? policy.read(target) : policy.write(target);
  });
  if (paths.length > MAX_PATHS) findings.push({ kind: "sensitive", text: "It names more files than can be checked." });
  const script = Array.isArray(command) ? command.join(" ") : command;
  if (typeof script === "string") {
    const context = { cwd, workdir, env: secrets.strip(env), dialect: "bash", policy, signal } as const;
    findings.push(...(await judgeCommand(script, context)).findings);
  }
  const title = printableLine(cutLine(secrets.mask(call.title ?? "a tool call"), MAX_TITLE_CHARS));
  return {
    concerns: [
      { kind: "external", text: `The external agent ${kit.agent.display_name} asks to be allowed: ${title}` },
      // An approval is for this call alone, and opens no folder to our own tools.
      ...findings.map(({ kind, text }) => ({ kind, text: secrets.mask(text) as ConcernText })),
    ],
    subject: await subjectOf(call, paths, scope),
  };
}

/** Never a `command`, which the user could edit though the agent would run its own. */
async function subjectOf(
  { title, rawInput, content = [] }: Call,
  paths: string[],
  { kit, options }: Scope,
): Promise<Subject> {
  const mask = (text: string): string => options.secrets.mask(text);
  const diffs = content.filter(({ path }) => path !== undefined);
  const [{ path, oldText, newText } = {}] = diffs;
  if (path && newText !== undefined && new Set(paths).size === 1 && diffs.length === 1 && !Object(rawInput).command) {
    return { kind: "change", diff: await diffView(shortPath(path, kit.cwd), oldText && mask(oldText), mask(newText)) };
  }
  const fields = Object.entries(typeof rawInput === "string" ? { input: rawInput } : Object(rawInput));
  const said = [...fields, ...diffs.map((diff) => [diff.path, diff.newText])].map(
    ([key, value]) => `${key}: ${typeof value === "string" ? value : JSON.stringify(value)}`,
  );
  const unsaid = paths.filter((each) => !said.some((line) => line.includes(each)));
  return { kind: "call", summary: mask([...said, ...unsaid].join("\n") || (title ?? "")) };
}
