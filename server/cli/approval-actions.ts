import { resolve } from "node:path";
import { type Grant, GrantFile } from "../agent/approval/grants.ts";
import { IcodeError, toProblem } from "../base/problem.ts";
import { printProblem } from "../base/report.ts";
import { printTable } from "../base/table.ts";
import { loadSettings } from "../config/settings.ts";
import { shortId, userSessions } from "../sessions/store.ts";
import { counted } from "../tools/cap.ts";
import { realPath } from "../tools/files/target.ts";

/** With neither key, all of them. */
export interface Selection {
  project?: string;
  session?: string;
}

interface Held {
  file: GrantFile;
  session?: string;
  grants: Grant[];
}

const say = (text: string): void => void process.stdout.write(`${text}\n`);

/** A file that cannot be read is reported, and does not hide the others. */
async function select({ project, session }: Selection): Promise<{ held: Held[]; unread: GrantFile[] }> {
  const { env } = process;
  const store = userSessions(env, (await loadSettings(env)).settings);
  // The folder may be gone, and its approvals still be there.
  const folder = project && realPath(resolve(project));
  const [held, unread]: [Held[], GrantFile[]] = [[], []];
  for (const id of session ? [store.find(session)] : [undefined, ...store.ids()]) {
    const file = new GrantFile(env, id && store.folder(id));
    try {
      held.push({ file, session: id, grants: file.read().filter((grant) => !folder || grant.project === folder) });
    } catch (error) {
      printProblem("warning", toProblem(error));
      unread.push(file);
    }
  }
  return { held, unread };
}

export async function listApprovals({ json, ...selection }: Selection & { json?: boolean }): Promise<void> {
  const all = (await select(selection)).held.flatMap(({ session, grants }) =>
    grants.map(({ id, concerns, ...grant }) => ({ id, scope: session ? "session" : "project", session, ...grant })),
  );
  if (json) say(JSON.stringify(all, null, 2));
  else if (all.length === 0) say("No approvals are remembered.");
  else {
    const rows = all.map(({ id, session, project, kind, target, trailing }) => [
      ...[id, session ? `session ${shortId(session)}` : "project", project],
      `${kind === "file" ? "change" : "run"} ${target.replaceAll("\n", " ↵ ")}${trailing ? " [more arguments]" : ""}`,
    ]);
    printTable(["ID", "Scope", "Project", "Allows"], rows);
  }
}

export async function revokeApproval(typed: string): Promise<void> {
  const id = typed.trim().toLowerCase();
  const found = (await select({})).held.find(({ grants }) => grants.some((grant) => grant.id === id));
  if (!found)
    throw new IcodeError("not_found", `There is no approval ${typed}. Run \`icode approvals list\` for the ids.`);
  await found.file.change((grants) => grants.filter((grant) => grant.id !== id));
  say(`Revoked ${id}.`);
}

export async function clearApprovals(selection: Selection): Promise<void> {
  const { held, unread } = await select(selection);
  for (const { file, grants } of held.filter(({ grants }) => grants.length)) {
    const ids = new Set(grants.map(({ id }) => id));
    await file.change((all) => all.filter(({ id }) => !ids.has(id)));
  }
  say(`Cleared ${counted(held.flatMap(({ grants }) => grants).length, "approval")}.`);
  if (unread.length === 0) return;
  // It may hold other projects' too.
  if (selection.project) throw new IcodeError("bad_approvals", "Some could not be read. Mend the file, or use --all.");
  for (const file of unread) await file.remove();
  say(`Deleted ${counted(unread.length, "file")} that could not be read.`);
}
