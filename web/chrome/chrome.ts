/** Everything around the terminal. It loads after the first screen, into room that was kept for it. */

import type { Terminal } from "@xterm/xterm";
import { mayType } from "../../shared/protocol.ts";
import { byId } from "../dom.ts";
import type { Connection } from "../first/connection.ts";
import { focusTyping } from "../terminal/focus.ts";
import type { Input } from "../terminal/input.ts";
import type { Layout } from "../terminal/layout.ts";
import { handleLinks } from "../terminal/links.ts";
import { approvalButtons } from "./approval.ts";
import { trackAttention } from "./attention.ts";
import { fillBar } from "./bar.ts";
import { composeBox } from "./compose.ts";
import { closeDialogs } from "./dialog.ts";
import { addStyles, element, fill, keepsFocus } from "./element.ts";
import { keyBar } from "./key-bar.ts";
import { addPlaceholders } from "./placeholders.ts";
import { Receipts } from "./receipts.ts";
import { State } from "./state.ts";
import styles from "./styles/all.css?inline";
import { Suggestions } from "./suggestions.ts";
import { scrollBySwiping } from "./swipe.ts";
import { followHistory } from "./terminals.ts";
import { showInTab } from "./title.ts";
import { catchFiles, Uploads } from "./uploads.ts";

/** Only for the owner: the installed app opens the bare address, where a guest would be asked for a token. */
function offerToInstall(state: State): void {
  const manifest = element("link", { rel: "manifest", href: "manifest.webmanifest" });
  const icon = element("link", { rel: "apple-touch-icon", href: "icon-192.png" });
  state.watch(() => {
    if (state.isOwner && !manifest.isConnected) document.head.append(manifest, icon);
  });
}

export function startChrome(connection: Connection, terminal: Terminal, input: Input, layout: Layout): void {
  addStyles(styles);
  const state = new State(connection);
  const receipts = new Receipts(connection);
  const uploads = new Uploads(connection, receipts, state);
  const suggestions = new Suggestions(connection);
  const chooseFiles = (): void => uploads.choose();
  const suggests = (): boolean => state.you?.role === "suggest";
  const sent = (id: number, text: string): void => {
    if (suggests()) suggestions.add(id, text);
  };

  fillBar(state, terminal, layout, chooseFiles);
  const dock = keepsFocus(byId("dock"));
  fill(
    dock,
    approvalButtons(connection, state),
    suggestions.list,
    keyBar(terminal, input, dock),
    composeBox(state, { connection, receipts, chooseFiles, sent }),
  );
  state.watch(() => dock.toggleAttribute("hidden", state.gone));
  addPlaceholders(state);
  catchFiles(uploads);
  handleLinks(terminal, byId("stage"));
  scrollBySwiping(terminal, byId("stage"), state);
  followHistory(state);
  trackAttention(connection, state);
  showInTab(state);
  offerToInstall(state);
  connection.listen((event) => {
    if (event.type === "rejected") closeDialogs();
    if (event.type === "theme") document.documentElement.style.setProperty("--primary", event.primary ?? "");
    // A watcher's tap on the terminal must not bring up a keyboard.
    if (event.type === "welcome")
      terminal.textarea?.setAttribute("inputmode", mayType(event.you.role) ? "text" : "none");
  });
  if (suggests()) focusTyping();
}
