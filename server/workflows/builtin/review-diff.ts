// Three agents review the working diff side by side. Each finding then goes to a fresh agent, which tries to refute it.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { type Delivery, type Value, WorkflowBuilder } from "icode/workflows";

interface Finding {
  severity: string;
  place: string;
  title: string;
  detail: string;
  /** What its checker said. */
  evidence?: string;
}

interface Review {
  /** How to see the changes. */
  command: string;
  waiting: Finding[];
  confirmed: Finding[];
  unsure: Finding[];
  refuted: number;
  /** Replies that held no list of findings. They are passed on whole, so that none is lost. */
  notes: string[];
}

const LENSES = {
  bugs: "wrong results, crashes, races, unhandled errors and edge cases",
  security: "injection, leaked secrets, missing checks, unsafe defaults and lost data",
  design: "broken callers, missing or weakened tests, needless complexity, and docs that are now untrue",
};
const SEVERITIES = ["high", "medium", "low"];
const CHECKERS = 3;
// Past this the reviewers get the list of files, and read the changes themselves.
const MAX_DIFF_LENGTH = 120_000;
// Files that tend to hold keys are not sent to a model.
const PATHS = [".", ...["**/.env*", "**/*.pem", "**/*.key"].map((glob) => `:(exclude,glob)${glob}`)];

async function git(...args: string[]): Promise<string> {
  const options = { maxBuffer: 512 * 1024 * 1024, env: { ...process.env, GIT_OPTIONAL_LOCKS: "0" } };
  return (
    await promisify(execFile)("git", ["-c", "core.fsmonitor=false", "-c", "core.quotePath=false", ...args], options)
  ).stdout;
}

async function collect({ text }: Value): Promise<Value<{ command: string } | null>> {
  await git("rev-parse", "--git-dir").catch(() => {
    throw new Error("This directory is not in a git repository. Run the review in one.");
  });
  const wish = text.trim();
  const commit = (...args: string[]): Promise<string> =>
    git(...args).then(
      (id) => id.trim(),
      () => "",
    );
  const fork = /^[^\s-]\S*$/.test(wish) ? await commit("merge-base", wish, "HEAD") : "";
  // Before the first commit, the changes are those from the empty tree.
  const base =
    fork || (await commit("rev-parse", "--verify", "HEAD")) || (await commit("hash-object", "-t", "tree", "/dev/null"));
  const show = (...more: string[]): Promise<string> =>
    git("diff", "--no-color", "--no-ext-diff", "--no-textconv", ...more, base, "--", ...PATHS);
  const [diff, untracked] = await Promise.all([
    show(),
    git("ls-files", "--others", "--exclude-standard", "--", ...PATHS),
  ]);
  if (!diff && !untracked) return { text: "There are no changes to review.", data: null };
  const command = `git diff ${base.slice(0, 12)}`;
  const parts = [
    wish && !fork && `The author asks: ${wish}`,
    untracked && `These files are new. Read them:\n${untracked.slice(0, MAX_DIFF_LENGTH)}`,
    diff.length > MAX_DIFF_LENGTH
      ? `The diff is long. Read it a file at a time, with \`${command} -- FILE\`:\n${(await show("--numstat")).slice(0, MAX_DIFF_LENGTH)}`
      : diff && `The output of \`${command}\`:\n\n${diff}`,
  ];
  return { text: ["Review these changes.", ...parts].filter(Boolean).join("\n\n"), data: { command } };
}

/** Undefined if the reply holds no list of findings. */
function findingsIn(reply: string): Finding[] | undefined {
  const fenced = [...reply.matchAll(/^```\w*\s*\n([\s\S]*?)^```/gm)].map(([, inside = ""]) => inside);
  for (const json of [...fenced.reverse(), reply.slice(reply.indexOf("["), reply.lastIndexOf("]") + 1)]) {
    try {
      const list: Partial<Finding>[] = JSON.parse(json);
      if (!list.every(({ title }) => typeof title === "string")) continue;
      return list.map(({ severity, place, title, detail }) => ({
        severity: SEVERITIES.find((each) => each === String(severity).toLowerCase()) ?? "medium",
        place: String(place ?? ""),
        title: String(title),
        detail: String(detail ?? ""),
      }));
    } catch {
      // The next candidate may be the list.
    }
  }
  return undefined;
}

function gather([changes, ...replies]: Delivery<{ command: string } | null>[]): Value<Review> | string {
  if (!changes?.value.data) return changes?.value.text ?? "";
  const lists = replies.map(({ value }) => findingsIn(value.text));
  const notes = replies.flatMap(({ nodeId, value }, index) => (lists[index] ? [] : `### ${nodeId}\n\n${value.text}`));
  const found = lists.flatMap((list) => list ?? []);
  const distinct = new Map(found.map((finding) => [`${finding.place} ${finding.title}`.toLowerCase(), finding]));
  const waiting = [...distinct.values()].sort(
    (a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity),
  );
  const data = { command: changes.value.data.command, waiting, confirmed: [], unsure: [], refuted: 0, notes };
  return { text: `Findings to check: ${waiting.length}`, data };
}

function tally([round, ...verdicts]: Delivery<Review>[]): Value<Review> {
  const review = round?.value.data as Review;
  for (const { value } of verdicts) {
    const finding = review.waiting.shift() as Finding;
    const [, verdict = "", evidence = value.text] =
      /^[\W_]*(CONFIRMED|REFUTED)\b[*_:.\s-]*([\s\S]*)/m.exec(value.text) ?? [];
    if (verdict === "REFUTED") review.refuted++;
    else review[verdict ? "confirmed" : "unsure"].push({ ...finding, evidence: evidence.trim() });
  }
  return { text: `Findings to check: ${review.waiting.length}`, data: review };
}

function describe({ severity, place, title, detail, evidence }: Finding): string {
  const where = place ? ` · \`${place}\`` : "";
  return [`### ${title}`, `**${severity}**${where}`, detail, evidence && `Checked: ${evidence}`]
    .filter(Boolean)
    .join("\n\n");
}

function writeReport({ text, data }: Value<Review>): Value | string {
  if (!data) return text;
  const { confirmed, refuted, notes } = data;
  const open = [...data.unsure, ...data.waiting];
  const section = (title: string, parts: string[]): string[] => (parts.length ? [`## ${title}`, ...parts] : []);
  const parts = [
    "# Review",
    `${confirmed.length} confirmed, ${refuted} refuted${open.length ? `, ${open.length} not settled` : ""}.`,
    ...section("Confirmed", confirmed.map(describe)),
    ...section("Not settled", open.map(describe)),
    ...section("Replies that could not be checked", notes),
  ];
  return { text: parts.join("\n\n"), data: { confirmed, open, refuted } };
}

const builder = new WorkflowBuilder("Review the working diff", {
  description:
    "Three agents review the uncommitted changes, others check each finding, and those that hold up make one report. The input may be a branch to compare with, or what to look out for.",
});

const changes = builder.code("changes", collect);
const reviewers = Object.entries(LENSES).map(([name, lens]) => {
  const reviewer = builder.agent(name, {
    profile: "Explore",
    instructionsSuffix: `You review a change for ${lens}. Others cover the rest. Read the code around it. Report only real problems that this change brings, and nothing about style. End with a JSON list in a code block, empty if you found none: [{"severity": "high" | "medium" | "low", "place": "path:line", "title": "one line", "detail": "what goes wrong, when, and the fix"}]`,
  });
  builder.edge(changes, reviewer, { when: ({ data }) => data !== null });
  return reviewer;
});
const findings = builder.code("findings", (value) => value);
builder.join([changes, ...reviewers], findings, { combine: gather });

const verify = builder.loop<Review>("verify", {
  maxIterations: 20,
  until: ({ data }) => !data?.waiting.length,
  body(scope) {
    const deal = scope.code("deal", (value) => value);
    const checkers = Array.from({ length: CHECKERS }, (_, index) => {
      const brief = scope.code<Review>(`brief ${index + 1}`, ({ data }) => {
        const finding = describe(data?.waiting[index] as Finding);
        return `A reviewer of the changes in \`${data?.command}\`, and of the new files, claims this:\n\n${finding}`;
      });
      const checker = scope.agent(`check ${index + 1}`, {
        profile: "Explore",
        instructionsSuffix:
          "You check one claim of a code reviewer. Read the code, and try to refute it. Start your reply with CONFIRMED or REFUTED, and follow it with the evidence in two sentences.",
      });
      scope.edge<Review>(deal, brief, { when: ({ data }) => index < (data?.waiting.length ?? 0) });
      scope.edge(brief, checker);
      return checker;
    });
    const count = scope.code("tally", (value) => value);
    scope.join([deal, ...checkers], count, { combine: tally });
    return [deal, count];
  },
});

const report = builder.code("report", writeReport);
builder.switch(findings, [[({ data }: Value<Review>): boolean => Boolean(data?.waiting.length), verify]], report);
builder.edge(verify, report);
builder.start(changes);
builder.output(report);

export const workflow = builder.build();
