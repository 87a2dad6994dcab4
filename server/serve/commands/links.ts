import type { Reach, Share } from "../../../shared/api.ts";
import { linkTo } from "../../../shared/links.ts";
import type { GuestRole } from "../../../shared/protocol.ts";
import { confirm, say } from "../../base/ask.ts";
import { printTable } from "../../base/table.ts";
import { findOrClaim } from "../control/claim.ts";
import { requireServer } from "../control/client.ts";
import { ownerLink } from "../control/facts.ts";
import { Keys } from "../keys.ts";
import { describeTerminal, exactTerminal, likelyTerminals } from "./choose-terminal.ts";
import { drawQr } from "./qr.ts";

const POWERS: Record<GuestRole, string> = {
  view: "Whoever has it can watch.",
  suggest: "Whoever has it can watch, and suggest messages for you to accept.",
  drive: "Whoever has it can type, and so has your shell: they can run any command as you.",
};

const SHELL_NOTE = "A shell shows all that it has printed, with nothing masked, and takes no suggestions.";

interface LinkOptions {
  terminal?: string;
  qr?: boolean;
}

export async function url({ terminal, qr, link }: LinkOptions & { link: boolean }): Promise<void> {
  const { facts } = await requireServer(process.env);
  const page = (qr && facts.reach.url) || facts.page;
  const [chosen] = likelyTerminals(facts.terminals, terminal);
  printLink(ownerLink({ ...facts, page, token: link ? facts.token : undefined }, chosen?.id), qr);
  if (qr) sayReach(facts.reach);
}

export async function share(options: LinkOptions & { role: GuestRole; expires?: number }): Promise<void> {
  const { role, expires: seconds } = options;
  const server = await requireServer(process.env);
  const { reach, page, terminals } = server.facts;
  const terminal = exactTerminal(terminals, options.terminal);
  const { share, token } = await server.call("POST api/shares", { body: { terminal: terminal.id, role, seconds } });
  printLink(linkTo(reach.url ?? page, { terminal: terminal.id, share: share.id, token }), options.qr);
  say(
    "",
    `This ${role} link is for terminal ${describeTerminal(terminal)}.`,
    POWERS[role],
    ...(terminal.kind === "shell" ? [SHELL_NOTE] : []),
    `It ends in ${timeLeft(share)}, or with: icode serve revoke ${share.id}`,
  );
  sayReach(reach);
}

export async function shares({ json }: { json?: boolean }): Promise<void> {
  const server = await findOrClaim(process.env);
  const open = server ? await server.call("GET api/shares") : new Keys(process.env).shares.list();
  if (json) return void process.stdout.write(`${JSON.stringify(open)}\n`);
  if (open.length === 0) return say("No links are open. icode serve share makes one.");
  const directory = ({ terminal }: Share): string =>
    server?.facts.terminals.find(({ id }) => id === terminal)?.cwd ?? "";
  printTable(
    ["ID", "Role", "Ends in", "Terminal", "Directory"],
    open.map((each) => [each.id, each.role, timeLeft(each), each.terminal, directory(each)]),
  );
}

/** Works with the server stopped too, or the link would come back with it. */
export async function revoke(given: string): Promise<void> {
  const id = given.trim().toLowerCase();
  const server = await findOrClaim(process.env);
  const { role } = server ? await server.call("DELETE api/shares/:id", { id }) : new Keys(process.env).revoke(id);
  say(`Revoked the ${role} link ${id}.`);
  if (role !== "drive") return;
  say("Its holder had your shell, and could have read your own token.");
  if (await confirm("Replace your token, and end any other drive links?")) await rotateToken({ link: true });
  else say("icode serve rotate-token replaces it.");
}

export async function rotateToken({ link }: { link: boolean }): Promise<void> {
  const server = await findOrClaim(process.env);
  const { token, revoked } = server ? await server.call("POST api/rotate-token") : new Keys(process.env).rotate();
  if (server) printLink(ownerLink({ ...server.facts, token: link ? token : undefined }));
  say(
    "Your token was replaced, and the old link no longer works.",
    ...revoked.map(({ id }) => `Revoked the drive link ${id}.`),
    "Links to view or suggest still work: check icode serve shares for any that you did not make.",
  );
}

function printLink(link: string, qr?: boolean): void {
  process.stdout.write(`${link}\n`);
  if (qr) process.stderr.write(`\n${drawQr(link)}`);
}

function sayReach(reach: Reach): void {
  if (reach.url !== undefined) return;
  say("", ...reach.advice.split(/(?<=\.) /), "", ...reach.commands.map((command) => `  ${command}`));
}

function timeLeft({ expiresMs }: Share): string {
  const seconds = Math.max(1, (expiresMs - Date.now()) / 1000);
  // A unit is used from about two of it, so that rounding never misleads by much.
  const units = [
    ["d", 86_400],
    ["h", 3600],
    ["m", 60],
  ] as const;
  const [unit, size] = units.find(([, size]) => seconds > 1.9 * size) ?? ["s", 1];
  return `${Math.round(seconds / size)}${unit}`;
}
