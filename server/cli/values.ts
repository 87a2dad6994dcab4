import { InvalidArgumentError, Option } from "commander";

// The longest that a timer can wait.
const MAX_SECONDS = 2_147_483;

function numberWhere(expected: string, accept: (value: number) => boolean): (text: string) => number {
  return (text) => {
    if (text.trim() && accept(Number(text))) return Number(text);
    throw new InvalidArgumentError(`Give ${expected}.`);
  };
}

export const port = numberWhere("a port from 0 to 65535", (n) => Number.isInteger(n) && n >= 0 && n <= 65535);
export const count = numberWhere("a whole number of 1 or more", (n) => Number.isInteger(n) && n >= 1);
export const seconds = numberWhere(`seconds, above 0 and up to ${MAX_SECONDS}`, (n) => n > 0 && n <= MAX_SECONDS);

/** A blank value is usually a shell variable that was not set, and must not pass for the default. */
export function filled(text: string): string {
  if (text.trim()) return text;
  throw new InvalidArgumentError("It is empty. Give a value, or leave the option out.");
}

export function workdirOption(): Option {
  return new Option("-C, --workdir <dir>", "work in this directory").argParser(filled);
}

export function bypassOption(): Option {
  return new Option("--approval <mode>", "run even the calls that are normally refused").choices(["bypass"]);
}

export const EXIT_CODES = "Exit codes: 0 done, 1 failed, 2 bad arguments, 124 timed out, 130 interrupted.";
