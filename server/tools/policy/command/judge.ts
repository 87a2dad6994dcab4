import type { Env } from "../../../base/home.ts";
import { paced } from "../../../base/paced.ts";
import { targetIn } from "../../files/target.ts";
import type { Finding } from "../paths.ts";
import { enforceFilter } from "./filter.ts";
import { gitSafeguards } from "./git.ts";
import { judgeInvocation, judgeMention, judgeVariable, type Mention } from "./mentions.ts";
import { type CommandContext, Review } from "./review.ts";
import { ScriptWalker } from "./script.ts";

const MAX_SENSITIVE_FINDINGS = 5;
// These make a shell or a read-only program run, or read, something that the command does not name.
const STEERING =
  /^(BASH_ENV|ENV|BASH_FUNC_.*|BASHOPTS|SHELLOPTS|CDPATH|GLOBIGNORE|POSIXLY_CORRECT|GREP_OPTIONS|RIPGREP_CONFIG_PATH)$/;

export interface Judgement {
  findings: Finding[];
  /** What to run. For a read-only command, this switches off whatever could make it more than that. */
  command: string;
  env: Env;
}

export async function judgeCommand(command: string, context: CommandContext): Promise<Judgement> {
  const { dialect, policy, workdir } = context;
  const plain = Object.fromEntries(Object.entries(context.env).filter(([name]) => !STEERING.test(name)));
  const env = { ...plain, ...gitSafeguards(plain) };
  const review = new Review({ ...context, env });
  if (!dialect) {
    review.doubt("Commands for this shell are never taken to be read-only.");
    if (/\benv:(\s|\*|$)/i.test(command)) review.findings.push(...judgeInvocation(["printenv"], env));
    for (const [, name = ""] of command.matchAll(/(?:\$env:|%)(\w+)/gi))
      review.findings.push(...judgeVariable(name, env));
  }
  await new ScriptWalker(review).script(dialect ? command : command.replaceAll("\\", "/"), [workdir]);

  const { reason, insertions } = review;
  if (policy.shellFilter) enforceFilter(policy.shellFilter, command, dialect, reason);
  if (reason) {
    const [mentioned, links]: [Finding[][], string[]] = [[], []];
    const judge = (mention: Mention): void => {
      mentioned.push(judgeMention(mention, policy, env));
      const { named, real } = targetIn(mention.folder, mention.text);
      if (named !== real) links.push(named, real);
    };
    await paced(review.mentions.values(), judge, context.signal);
    return {
      findings: distinct([...review.findings, ...mentioned.flat(), { kind: "command", text: reason, links }]),
      command,
      env: context.env,
    };
  }
  const guarded = [...insertions]
    .sort(([a], [b]) => b - a)
    .reduce((text, [at, options]) => text.slice(0, at) + options + text.slice(at), command);
  return { findings: distinct(review.findings), command: guarded, env };
}

/** Outside reads are all kept, since approving each opens up a folder. */
function distinct(findings: Finding[]): Finding[] {
  const byKey = new Map(
    findings.map((finding) => [finding.opens ? JSON.stringify(finding.opens) : finding.text, finding]),
  );
  let sensitive = 0;
  return [...byKey.values()].filter(({ kind }) => kind !== "sensitive" || ++sensitive <= MAX_SENSITIVE_FINDINGS);
}
