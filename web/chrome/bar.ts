import type { Terminal } from "@xterm/xterm";
import { mayType } from "../../shared/protocol.ts";
import { byId, isTouch } from "../dom.ts";
import { TEXT_STEPS, textStep, usualFontSize } from "../grid.ts";
import { showMissingPart } from "../notice.ts";
import { remember } from "../storage.ts";
import type { Layout } from "../terminal/layout.ts";
import { say } from "../words/say.ts";
import { box, button, element, fill, keepsFocus, labelled, span } from "./element.ts";
import { guestBadge } from "./guest.ts";
import { icon } from "./icons.ts";
import { menuItem, showMenu } from "./menu.ts";
import { askToNotify, mayAskToNotify } from "./notifications.ts";
import { askName, holdButton, presence } from "./presence.ts";
import type { State } from "./state.ts";
import { reachByKeyboard, switcher } from "./switcher.ts";
import { closeTerminal, renameTerminal } from "./terminals.ts";

function withDialogs(use: (dialogs: typeof import("../dialogs/dialogs.ts")) => void): void {
  import("../dialogs/dialogs.ts").then(use, showMissingPart);
}

function textSize(layout: Layout): HTMLElement {
  const size = element("output");
  const show = (): void => fill(size, String(Math.round(usualFontSize(byId("frame")))));
  const change = (by: number): void => {
    const step = String(Math.min(TEXT_STEPS.most, Math.max(TEXT_STEPS.least, textStep() + by)));
    document.documentElement.dataset.textStep = step;
    remember("text-step", step);
    layout.measure();
    show();
  };
  show();
  const smaller = button("quiet", () => change(-1), icon("minus"));
  const larger = button("quiet", () => change(1), icon("plus"));
  const label = span("name", say("Text size"));
  return box(
    "item",
    icon("text"),
    label,
    labelled(say("Smaller text"), smaller),
    size,
    labelled(say("Larger text"), larger),
  );
}

function moreButton(state: State, layout: Layout, chooseFiles: () => void): HTMLElement {
  const open = (): void => {
    const { current, isOwner, you } = state;
    showMenu(
      more,
      textSize(layout),
      menuItem("person", say("Change your name"), () => askName(state)),
      you && mayType(you.role) && !isTouch() && menuItem("attach", say("Attach a file"), chooseFiles),
      isOwner && mayAskToNotify() && menuItem("bell", say("Turn on notifications"), () => void askToNotify(state)),
      current && menuItem("phone", say("Open on your phone"), () => withDialogs((all) => all.showOwnLink(current))),
      current && element("hr"),
      current && menuItem("rename", say("Rename terminal"), () => renameTerminal(state, current)),
      current && menuItem("close", say("Close terminal"), () => closeTerminal(state, current)),
    );
  };
  const more = labelled(say("More"), button("quiet", open, icon("more")));
  return more;
}

/** The one row above the terminal. */
export function fillBar(state: State, terminal: Terminal, layout: Layout, chooseFiles: () => void): void {
  const notify = button("quiet notify", () => void askToNotify(state), icon("bell"), span("wide", say("Notify me")));
  const openShare = (): void => withDialogs((all) => state.current && all.showShare(state, state.current));
  const share = button("quiet", openShare, icon("share"), span("wide", say("Share")));
  const bar = keepsFocus(byId("bar"));
  fill(
    bar,
    switcher(state),
    guestBadge(state),
    presence(state),
    holdButton(state, terminal),
    labelled(say("Notify me when the agent needs me or finishes"), notify),
    labelled(say("Share"), share),
    moreButton(state, layout, chooseFiles),
  );
  reachByKeyboard(bar);
  state.watch(() => {
    share.hidden = !state.current;
    // The moment to offer is when there is something to wait for.
    notify.hidden = !mayAskToNotify() || state.current?.state !== "working";
  });
}
