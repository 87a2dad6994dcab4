import { createInterface } from "node:readline";
import { printable } from "./printable.ts";

/** For the person. Standard output is kept for what a script would read. */
export function say(...lines: string[]): void {
  process.stderr.write(printable(`${lines.join("\n")}\n`));
}

/** Undefined if nobody is there to ask. Anything but a yes is a no. */
export async function confirm(question: string): Promise<boolean | undefined> {
  if (!process.stdin.isTTY) return undefined;
  process.stderr.write(`${question} [y/N] `);
  for await (const line of createInterface({ input: process.stdin })) return /^y(es)?$/i.test(line.trim());
  return false;
}
