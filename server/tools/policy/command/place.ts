import { readlinkSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { attempt } from "../../../base/problem.ts";
import { type Target, targetIn } from "../../files/target.ts";

// As many as Linux follows before it reports a loop.
const MAX_LINKS = 40;

/** Where a path leads for a command. `/proc/self` is another place for it than for us, so it is left unresolved. */
export function commandTarget(folder: string, path: string): Target {
  const target = targetIn(folder, path);
  if (target.named === target.real && !path.includes("..")) return target;
  const steps = (isAbsolute(path) ? path : `${folder}/${path}`).split("/");
  let reached = "/";
  for (let links = 0; steps.length > 0 && links < MAX_LINKS; ) {
    const next = join(reached, steps.shift() ?? "");
    if (/^\/proc\/(thread-)?self$/.test(next)) return { ...target, real: [next, ...steps].join("/") };
    const link = attempt(() => readlinkSync(next));
    if (link === undefined) reached = next;
    else {
      links++;
      steps.unshift(...link.split("/"));
      if (isAbsolute(link)) reached = "/";
    }
  }
  return target;
}
