import { randomBytes } from "node:crypto";
import { resolve } from "node:path";
import { toProblem } from "../../base/problem.ts";
import { MASK } from "../../base/secrets.ts";
import { decodeArguments } from "../../tools/arguments.ts";
import { chooseShell } from "../../tools/shell/choose.ts";
import type { Concerning } from "./approvals.ts";
import { type Grant, GrantFile } from "./grants.ts";
import type { Remember } from "./protocol.ts";

/** What has been, and can be, remembered about one call. */
export interface Memory {
  /** Whether it may be remembered with more arguments at its end. */
  mayTrail: boolean;
  covers(): boolean;
  keep(how: Remember): Promise<void>;
}

/** Undefined for a call that must be approved each time. */
export async function memoryFor(concerning: Concerning): Promise<Memory | undefined> {
  const wanted = targetOf(concerning);
  if (!wanted) return undefined;
  const { kind, target } = wanted;
  const { options, folder, kit, emit } = concerning.scope;
  const concerns = [...new Set(concerning.need.concerns.map((concern) => concern.kind))];
  const files = { session: new GrantFile(options.env, folder), project: new GrantFile(options.env) };
  const isParsed = kind === "command" && chooseShell(options.env).dialect !== undefined;
  const trailing = isParsed ? await import("../../tools/policy/command/trailing.ts") : undefined;
  const mayTrail = trailing?.mayTrail(target) ?? false;

  const isAlike = (grant: Grant): boolean => grant.project === kit.cwd && grant.kind === kind;
  const fits = (grant: Grant): boolean =>
    isAlike(grant) &&
    concerns.every((concern) => grant.concerns.includes(concern)) &&
    (grant.target === target || (grant.trailing && trailing?.trails(grant.target, target) === true));
  return {
    mayTrail,
    covers: (): boolean =>
      Object.values(files).some((file) => {
        try {
          return file.read().some(fits);
        } catch (error) {
          emit({ type: "warning", problem: toProblem(error) });
          return false;
        }
      }),
    keep(how: Remember): Promise<void> {
      const grant: Grant = {
        ...{ id: randomBytes(4).toString("hex"), project: kit.cwd, kind, target },
        ...{ trailing: mayTrail && how.trailing === true, concerns, created: new Date().toISOString() },
      };
      return files[how.scope].change((all) => [...all.filter((old) => !isAlike(old) || old.target !== target), grant]);
    },
  };
}

function targetOf({
  call,
  need: { subject, concerns },
  scope,
}: Concerning): Pick<Grant, "kind" | "target"> | undefined {
  const { cwd } = scope.kit;
  if (scope.parentCallId || concerns.some(({ kind }) => kind === "sensitive")) return undefined;
  if (subject.kind === "change") return { kind: "file", target: resolve(cwd, subject.diff.path) };
  if (subject.kind !== "command" || subject.command.includes(MASK) || subject.workdir !== cwd) return undefined;
  const namesFolder = Reflect.get(Object(decodeArguments(call.arguments)), "workdir");
  return namesFolder ? undefined : { kind: "command", target: subject.command };
}
