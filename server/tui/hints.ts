import type { Controlled } from "./controls.ts";
import type { Hint } from "./views/scene.ts";
import { words } from "./words.ts";

/** The keys that are always there, the most useful first. Those of the moment come before them all. */
const STANDING = "/ f8 f1 ctrl+q f2 f4 f10 ctrl+g f9 f6 ctrl+j ctrl+x ctrl+f ctrl+r ctrl+o".split(" ");

/** The keys worth naming at this moment, the most useful first. */
export function currentHints(ui: Controlled, isSuggesting: boolean): Hint[] {
  const { dialog, mode, sidebar, progress, pane, composer, registry } = ui;
  const { hints } = words;
  if (isSuggesting && !dialog && !mode) {
    return [
      { key: "escape", label: hints.back },
      { key: "enter", label: hints.choose },
      { key: "tab", label: hints.complete },
    ];
  }
  const held = (dialog ?? mode ?? (sidebar.hasKeyboard ? sidebar : undefined))?.hints;
  // The way out is always in the same place, and is never the one that does not fit.
  if (held) return held.toSorted((a, b) => Number(b.key === "escape") - Number(a.key === "escape"));
  const { busy, queue, activity, session } = progress;
  const blank = composer.draft.isEmpty;
  const hasConversation = pane !== undefined && !pane.isEmpty;
  const candidates: [boolean, string, string][] = [
    [busy, "escape", queue.length > 0 ? hints.withdraw : hints.interrupt],
    [blank && queue.length > 0, "enter", words.queue.sendNow],
    [blank && queue.length === 0 && activity.kind === "retry", "enter", hints.retryNow],
    [!busy, "/", hints.commands],
    [true, "ctrl+q", hints.quit],
    [true, "ctrl+g", hints.sidebar],
    [true, "ctrl+j", hints.newline],
    [hasConversation, "ctrl+x", hints.details],
    [hasConversation, "ctrl+f", hints.find],
    [true, "ctrl+r", hints.history],
    [true, "ctrl+o", hints.editor],
  ];
  const own = candidates.flatMap(([applies, key, label]) => (applies ? [{ key, label }] : []));
  // With no model, nothing matters more than the way to one.
  const rank = ({ key }: Hint): number => (key === "f4" && session && !session.model ? -1 : STANDING.indexOf(key));
  return [...own, ...registry.features.flatMap((feature) => feature.hints?.() ?? [])].sort((a, b) => rank(a) - rank(b));
}
