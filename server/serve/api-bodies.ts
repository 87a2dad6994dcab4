// Checked by hand: zod would stay in the server's memory for good after the first request.

import { isAbsolute } from "node:path";
import { type Api, MAX_SHARE_SECONDS, type NewTerminal, SHARE_SECONDS } from "../../shared/api.ts";
import type { GuestRole } from "../../shared/protocol.ts";
import { isRecord } from "../base/json.ts";
import { IcodeError } from "../base/problem.ts";

type Rule<T> = { wanted: string; fits(value: unknown): value is T };

const isText = (value: unknown): value is string => typeof value === "string" && !value.includes("\0");

function rule<T>(wanted: string, fits: (value: unknown) => boolean): Rule<T> {
  return { wanted, fits: (value: unknown): value is T => fits(value) };
}

function oneOf<T extends string>(...choices: T[]): Rule<T> {
  return rule(choices.join(" or "), (value) => choices.includes(value as T));
}

function optional<T>({ wanted, fits }: Rule<T>): Rule<T | undefined> {
  return rule(wanted, (value) => value === undefined || fits(value));
}

/** An unknown field is refused, since a misspelt `seconds` must not give a link that lasts a day. */
function object<T>(rules: { [Key in keyof T]-?: Rule<T[Key]> }): (body: unknown) => T {
  return (body) => {
    const fail = (fault: string): never => {
      throw new IcodeError("bad_request", `${fault}. Send a JSON object with ${Object.keys(rules).join(", ")}.`);
    };
    if (!isRecord(body)) return fail("The request has no usable body");
    if (Object.keys(body).some((key) => !Object.hasOwn(rules, key))) fail("The request has an unknown field");
    for (const [key, { wanted, fits }] of Object.entries<Rule<unknown>>(rules)) {
      if (!fits(body[key])) fail(`${key} must be ${wanted}`);
    }
    return body as T;
  };
}

const text = rule<string>("text", isText);

export const parseNewTerminal = object<NewTerminal>({
  kind: oneOf("agent", "shell"),
  like: optional(text),
  cwd: optional(rule<string>("an absolute path", (value) => isText(value) && isAbsolute(value))),
  env: optional(
    rule<Record<string, string>>(
      "names and text",
      (value) => isRecord(value) && Object.entries(value).flat().every(isText),
    ),
  ),
  reuse: optional(rule<boolean>("true or false", (value) => typeof value === "boolean")),
});

export const parseName = object<Api["PATCH api/terminals/:id"]["body"]>({ name: text });

export const parseNewShare = object<Api["POST api/shares"]["body"]>({
  terminal: text,
  role: oneOf(...(Object.keys(SHARE_SECONDS) as GuestRole[])),
  seconds: optional(
    rule<number>(
      `from 1 to ${MAX_SHARE_SECONDS}`,
      (value) => typeof value === "number" && value >= 1 && value <= MAX_SHARE_SECONDS,
    ),
  ),
});
