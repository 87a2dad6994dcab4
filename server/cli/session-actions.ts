import { once } from "node:events";
import { listSessions, searchPrompts } from "../agent/library/catalogue.ts";
import { exportSession } from "../agent/library/export.ts";
import { deleteSession } from "../agent/library/folders.ts";
import { dateOf, mentions, sizeOf } from "../agent/library/summary.ts";
import { loadConfig } from "../agent/setup/config.ts";
import { confirm, say } from "../base/ask.ts";
import { userHome } from "../base/home.ts";
import { printable, printableLine } from "../base/printable.ts";
import { IcodeError } from "../base/problem.ts";
import { printProblem } from "../base/report.ts";
import { Secrets } from "../base/secrets.ts";
import { printTable } from "../base/table.ts";
import { loadSettings } from "../config/settings.ts";
import { type SessionStore, shortId, titleIn, userSessions } from "../sessions/store.ts";

async function openStore(): Promise<SessionStore> {
  const { settings, warnings } = await loadSettings(process.env);
  for (const warning of warnings) printProblem("warning", warning);
  return userSessions(process.env, settings);
}

export async function list({ search, json }: { search?: string; json?: boolean }): Promise<void> {
  const store = await openStore();
  const inPrompts = new Set(search ? await searchPrompts(store, search.trim()) : []);
  const sessions = (await listSessions(store)).filter(
    (each) => !search || inPrompts.has(each.id) || mentions(each, search),
  );
  if (json) {
    const rows = sessions.map((each) => ({
      id: each.id,
      short_id: each.shortId,
      title: each.title,
      directory: each.cwd,
      last_active: new Date(each.usedMs).toISOString(),
      turns: each.turns ?? null,
      bytes: each.bytes,
      last_used_by: each.frontEnd,
      damaged: each.isDamaged,
    }));
    process.stdout.write(`${JSON.stringify(rows, null, 2)}\n`);
  } else if (sessions.length) {
    printTable(
      ["ID", "Last active", "Turns", "Size", "Directory", "Title"],
      sessions.map(({ shortId, usedMs, turns = "?", bytes, cwd, title, isDamaged }) => [
        ...[shortId, dateOf(usedMs), String(turns), sizeOf(bytes), cwd],
        isDamaged ? "(damaged)" : title,
      ]),
    );
  } else say(search ? "No session matches." : "There are no sessions yet.");
}

export async function print(id: string, { format }: { format: "markdown" | "json" }): Promise<void> {
  const { env, stdout } = process;
  const store = await openStore();
  // An export is made to be passed on, and a prompt may hold a key that the user pasted.
  const secrets = new Secrets();
  await loadConfig({ env, secrets }, userHome(env));
  for (const piece of exportSession(store, store.find(id), format, secrets)) {
    if (!stdout.write(format === "markdown" ? printable(piece) : piece)) await once(stdout, "drain");
  }
}

export async function remove(typed: string[], { yes, json }: { yes?: boolean; json?: boolean }): Promise<void> {
  const store = await openStore();
  const ids = [...new Set(typed.map((each) => store.find(each)))];
  const nameOf = (id: string): string => printableLine(`${shortId(id)} ${titleIn(store.readIndex(id) ?? {})}`.trim());
  const agreed = yes || (await confirm(`${ids.map(nameOf).join("\n")}\nDelete for good?`));
  if (agreed === undefined) throw new IcodeError("no_terminal", "There is no terminal to ask in. Add --yes to delete.");
  if (!agreed) throw new IcodeError("declined", "Nothing was deleted.");
  for (const id of ids) {
    await deleteSession(store, id);
    if (!json) say(`Deleted ${shortId(id)}.`);
  }
  if (json) process.stdout.write(`${JSON.stringify({ deleted: ids })}\n`);
}
