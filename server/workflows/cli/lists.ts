import { dateOf } from "../../agent/library/summary.ts";
import { printProblem } from "../../base/report.ts";
import { printTable } from "../../base/table.ts";
import { resolveWorkdir } from "../../base/workdir.ts";
import { printJson } from "../../run/output.ts";
import { shortId } from "../../sessions/store.ts";
import { discover } from "../discovery.ts";
import { openLibrary } from "../library.ts";
import { knownTitle } from "../trust.ts";

interface ListFlags {
  json?: boolean;
  workdir?: string;
}

/** `icode workflow list` */
export function listWorkflows({ json, workdir }: ListFlags): void {
  const { workflows, skipped } = discover(process.env, resolveWorkdir(workdir));
  const rows = workflows.map((each) => ({
    id: each.id,
    source: each.origin,
    title: knownTitle(process.env, each),
    path: each.path,
  }));
  if (json) printJson(process.stdout, { workflows: rows, skipped });
  else {
    for (const problem of skipped) printProblem("warning", problem);
    printTable(["ID", "Source", "Title", "Path"], rows.map(Object.values));
  }
}

/** `icode workflow runs`: those of one directory, the latest last. */
export async function listRuns({ json, workdir }: ListFlags): Promise<void> {
  const [cwd, library] = [resolveWorkdir(workdir), await openLibrary(process.env)];
  const runs = library
    .sessions()
    .filter((session) => session.cwd === cwd)
    .flatMap(({ id: session_id, workflow }) =>
      library.runs(session_id).map(({ id, startedMs, outcome = "running" }) => ({
        ...{ run_id: id, session_id, workflow_id: workflow.id, outcome },
        started: new Date(startedMs).toISOString(),
      })),
    )
    .sort((a, b) => a.started.localeCompare(b.started));
  if (json) printJson(process.stdout, { runs });
  else {
    const rows = runs.map((run) => [
      shortId(run.run_id),
      shortId(run.session_id),
      run.workflow_id,
      run.outcome,
      dateOf(Date.parse(run.started)),
    ]);
    printTable(["Run", "Session", "Workflow", "Outcome", "Started"], rows);
  }
}
