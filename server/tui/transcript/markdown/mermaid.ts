import { type Cls, type MermaidArt, render } from "grok-mermaid";
import { printableLine } from "../../../base/printable.ts";
import type { Role, Theme } from "../../theme.ts";
import type { Span } from "../row.ts";
import { inTime } from "./in-time.ts";

export { diagramKind } from "grok-mermaid";

export interface Drawing {
  width: number;
  height: number;
  /** Something in the source is not in the drawing. */
  simplified: boolean;
  line(y: number, theme: Theme): Span[];
}

const roles: Record<Cls, Role | undefined> = {
  border: "faint",
  text: undefined,
  edge: "primary",
  edgeLabel: "muted",
  title: "muted",
  none: undefined,
};

/** The renderer warns of lines that it cannot read, but not of cut labels, flattened states or skipped notes. */
function isSimplified(source: string, art: MermaidArt): boolean {
  if (art.warnings.length > 0 || (!source.includes("…") && art.plain.some((line) => line.includes("…")))) return true;
  return /^\s*(?:state|class)Diagram/m.test(source) && /^[ \t]*(?:state .*\{|note |namespace )/m.test(source);
}

/** Undefined for a kind of diagram that cannot be drawn, a broken one, or one that takes longer than `limitMs`. */
export function draw(source: string, limitMs: number): Drawing | undefined {
  const withoutSettings = source.replace(/^\s*---\n[\s\S]*?\n---\n/, "");
  const art = inTime(limitMs, () => render(withoutSettings));
  if (!art?.plain.length) return undefined;
  return {
    width: art.width,
    height: art.plain.length,
    simplified: isSimplified(source, art),
    line: (y, theme) =>
      (art.styled[y] ?? []).map(({ text, cls }) => {
        const role = roles[cls];
        return { text: printableLine(text.toWellFormed()), style: role && theme.fg[role] };
      }),
  };
}

/** The same flowchart from top to bottom, if it runs sideways. */
export function upright(source: string): string | undefined {
  const turned = source.replace(/^([ \t]*(?:graph|flowchart)[ \t]+)(?:LR|RL)\b/m, "$1TD");
  return turned === source ? undefined : turned;
}
