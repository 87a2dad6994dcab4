import { sep } from "node:path";
import type { TerminalInfo } from "../../../shared/protocol.ts";
import { IcodeError } from "../../base/problem.ts";
import { resolveWorkdir } from "../../base/workdir.ts";

export function describeTerminal({ id, name, title, kind, cwd }: TerminalInfo): string {
  return `${id} (${name || title || kind}, in ${cwd})`;
}

/** The terminals that `wanted` names, or else the agents nearest above the current directory. */
export function likelyTerminals(terminals: TerminalInfo[], wanted?: string): TerminalInfo[] {
  if (wanted !== undefined) {
    const named = terminals.filter(({ id, name }) => id === wanted.trim() || name === wanted.trim());
    if (named.length > 0) return named;
    throw new IcodeError("no_terminal", `No terminal is called ${wanted}. icode serve status lists them.`);
  }
  const here = resolveWorkdir() + sep;
  const above = terminals.filter(({ kind, cwd }) => kind === "agent" && here.startsWith(cwd === sep ? cwd : cwd + sep));
  const nearest = Math.max(...above.map(({ cwd }) => cwd.length));
  return above.filter(({ cwd }) => cwd.length === nearest);
}

/** Never guesses between two, since sharing the wrong one cannot be taken back. */
export function exactTerminal(terminals: TerminalInfo[], wanted?: string): TerminalInfo {
  const likely = likelyTerminals(terminals, wanted);
  const choices = likely.length > 0 ? likely : terminals;
  const [only] = choices;
  if (!only) throw new IcodeError("no_terminal", "The server has no terminal. Run icode serve to add one.");
  if (choices.length === 1) return only;
  const lines = ["Say which terminal, with --terminal and one of these ids:", ...choices.map(describeTerminal)];
  throw new IcodeError("which_terminal", lines.join("\n  "));
}
