import { digest } from "../../base/digest.ts";
import { configHome } from "../../base/home.ts";
import { IcodeError } from "../../base/problem.ts";
import { diffView } from "../../tools/files/diff.ts";
import { isWithin, realPath, shortPath } from "../../tools/files/target.ts";
import { holdsSecret } from "../../tools/policy/sensitive.ts";
import { type FileState, hasContent } from "./file-state.ts";
import type { Gap } from "./phrases.ts";
import { changeOf, type Plan, planUndo, type Step } from "./plan.ts";
import type { ChangedFile, FileDiff, Preview, Span, TurnSummary } from "./protocol.ts";
import type { Recorder } from "./recorder.ts";
import { findRoute, type Route, readPast } from "./route.ts";

const MAX_TURN_CHARS = 300;
const ERASED: Gap = "The changes of turns that were erased from the log are left out.";

/** The steps of each session's latest preview, whose diffs may be asked for. */
const shown = new WeakMap<Recorder, Map<string, Step>>();

export async function listTurns({ scope }: Recorder): Promise<TurnSummary[]> {
  return (await readPast(scope.journal)).turns.map(({ number, prompt: { text } }) => ({
    number,
    text: scope.options.secrets.mask(text).trim().slice(0, MAX_TURN_CHARS),
  }));
}

export async function preview(recorder: Recorder, span: Span): Promise<Preview> {
  const { journal } = recorder.scope;
  await recorder.catchUp();
  const past = span === "session" ? await readPast(journal) : undefined;
  const route =
    span === "session" ? { keep: 0, prompt: undefined, tracked: past?.tracked ?? [] } : await findRoute(journal, span);
  const plan = await planUndo(recorder, route.tracked);
  if (past?.isErased) plan.gaps.push(ERASED);
  return present(recorder, route, plan);
}

export function present(
  recorder: Recorder,
  { keep, prompt }: Pick<Route, "keep" | "prompt">,
  { steps, gaps }: Plan,
): Preview {
  const { kit, journal } = recorder.scope;
  const { turns } = journal.history.facts;
  const home = realPath(configHome(recorder.scope.options.env));
  shown.set(recorder, new Map(steps.map((step) => [step.path, step])));
  const files = steps.map((step): ChangedFile => {
    const { path, doubt, obstacle } = step;
    return {
      path,
      name: shortPath(path, kit.cwd),
      change: changeOf(step),
      doubt,
      obstacle,
      sensitive: holdsSecret(path) !== undefined || isWithin(home, path),
    };
  });
  const basis = digest(JSON.stringify([files, gaps, keep, turns]));
  return { files, gaps, keep, turns, sinceMs: keep < turns ? prompt?.at : undefined, basis };
}

export async function fileDiff(recorder: Recorder, path: string): Promise<FileDiff> {
  const { scope, records } = recorder;
  const wanted = shown.get(recorder)?.get(path)?.wanted;
  if (!wanted) throw new IcodeError("not_changed", "That file is no longer among the changes. Open the list again.");
  const { state: now, bytes } = recorder.disk().read(path);
  const old = hasContent(wanted) ? records.copies.read(wanted.hash) : undefined;
  const [was, is] = [modeOf(wanted), modeOf(now)];
  const modes: FileDiff["modes"] = was && is && was !== is ? [was, is] : undefined;
  if ((!old && wanted.kind !== "absent") || now.kind === "unknown") return { modes };
  if (old?.includes(0) || bytes?.includes(0)) return { modes, isBinary: true };
  const text = (content: Buffer): string => scope.options.secrets.mask(content.toString());
  return { modes, diff: await diffView(shortPath(path, scope.kit.cwd), old && text(old), bytes ? text(bytes) : "") };
}

function modeOf(state: FileState): string | undefined {
  if (!hasContent(state)) return undefined;
  return state.kind === "link" ? "link" : state.mode.toString(8).padStart(3, "0");
}
