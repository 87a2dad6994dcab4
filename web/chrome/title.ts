import { byId } from "../dom.ts";
import { say } from "../words/say.ts";
import type { Message, State } from "./state.ts";
import { folderName, STATES, URGENT_FIRST } from "./words.ts";

type Cause = Message<"alert">["cause"];

const BADGES: Record<Cause, string> = { needs_you: "#f5b942", failed: "#f4645f", done: "#5fd068" };

function withBadge(icon: string, cause: Cause): string {
  const badge = `<circle cx="23" cy="9" r="8" fill="${BADGES[cause]}" stroke="#1b212a" stroke-width="2"/></svg>`;
  return icon.replace(encodeURIComponent("</svg>"), encodeURIComponent(badge));
}

/** Keeps the browser tab's title and icon up to date. An alert from any terminal comes before this one's state. */
export function showInTab(state: State): void {
  const link = byId<HTMLLinkElement>("icon");
  const plain = link.href;
  state.watch(() => {
    const { status, offline, exited, current } = state;
    const alerts = [...state.alerts.values()];
    const [alert] = URGENT_FIRST.flatMap((cause) => alerts.filter((each) => each.cause === cause));
    const own = exited ? "exited" : status?.state;
    const mark = alert?.cause ?? own;
    const word = offline ? say("Offline") : mark && mark !== "idle" && STATES[mark];
    const name = alert?.title || current?.name || status?.title || (status && folderName(status.cwd));
    document.title = [word, name, "icode"].filter(Boolean).join(" · ");
    const cause = alert?.cause ?? (own === "needs_you" || own === "failed" ? own : undefined);
    const href = cause ? withBadge(plain, cause) : plain;
    if (link.href !== href) link.href = href;
  });
}
