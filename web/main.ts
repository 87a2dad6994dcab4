/** Puts a terminal on the socket that the first script opened. */

import { type Exit, mayType, type TerminalInfo, type ViewerMessage } from "../shared/protocol.ts";
import { byId, showText } from "./dom.ts";
import { showMissingPart, showNotice } from "./notice.ts";
import { copy, handlePaste } from "./terminal/clipboard.ts";
import { guardAgainstCtrlW } from "./terminal/close-guard.ts";
import { accelerate, createTerminal, terminalTheme } from "./terminal/create.ts";
import { showExit } from "./terminal/exit.ts";
import { focusTyping } from "./terminal/focus.ts";
import { Input } from "./terminal/input.ts";
import { handleKeys } from "./terminal/keys.ts";
import { Layout } from "./terminal/layout.ts";
import { Output } from "./terminal/output.ts";
import { handlePointer } from "./terminal/pointer.ts";
import { relay } from "./words/say.ts";

const { connection } = window.icode;
const send = (message: ViewerMessage): void => connection.send(message);
const stage = byId("stage");
const terminal = createTerminal(byId("terminal"), byId("frame"));
window.icode.terminal = terminal;

// Traditional Chinese has no translation, and gets English as in the TUI.
const language =
  /^zh(?!-(tw|hk|mo|hant))/i.test(navigator.language) && import("./words/use-chinese.ts").catch(showMissingPart);
let loadedRest = false;
let copied = "";
let you = "";
let kind: TerminalInfo["kind"] = "agent";

const input = new Input(send);
const layout = new Layout(terminal, (size) => mayType(input.role) && send({ type: "resize", size }));
const output = new Output(terminal, {
  acknowledge: (bytes: number): void => send({ type: "ack", bytes }),
  snapshotDrawn(): void {
    input.screenDrawn();
    stage.classList.remove("stale");
    layout.arrange();
    void loadRest();
  },
});

/** Whatever the first screen does not need comes after it. */
async function loadRest(): Promise<void> {
  if (loadedRest) return;
  loadedRest = true;
  requestAnimationFrame(() => setTimeout(() => accelerate(terminal)));
  // Its modules take their words as they load.
  await language;
  import("./chrome/chrome.ts").then(
    ({ startChrome }) => startChrome(connection, terminal, input, layout),
    showMissingPart,
  );
}

function setExit(exit: Exit | undefined): void {
  showExit(exit, kind, mayType(input.role));
  input.running = layout.running = !exit;
  if (!exit && !byId("bar").contains(document.activeElement)) focusTyping();
}

function wipe(): void {
  output.wipe();
  showText("link-target", undefined);
  showExit(undefined, kind, false);
  void loadRest();
}

terminal.onData((data) => input.enter(data));
handleKeys(terminal);
handlePaste(terminal, stage);
handlePointer(terminal, stage, () => !mayType(input.role));
guardAgainstCtrlW(stage);
byId("start").onclick = (): void => send({ type: "start" });
// Buttons over the terminal leave the keyboard with it.
byId("messages").onmousedown = (event: MouseEvent): void => event.preventDefault();

connection.takeOver((event) => {
  switch (event.type) {
    case "output":
      output.write(event.data);
      break;
    case "screen":
      output.expectSnapshot(event.size, event.bytes);
      break;
    case "hidden":
      wipe();
      break;
    case "connecting":
    case "offline":
    case "rejected":
      input.disconnected();
      stage.classList.add("stale");
      copied = "";
      output.newSocket();
      if (event.type === "rejected") wipe();
      break;
    case "welcome":
      you = event.you.id;
      kind = event.kind;
      input.role = event.you.role;
      setExit(undefined);
      layout.newSocket();
      break;
    case "started":
      setExit(undefined);
      break;
    case "exited":
      setExit(event);
      break;
    case "presence":
      layout.holder = event.holder === you;
      break;
    case "theme":
      terminal.options.theme = terminalTheme(event);
      break;
    case "copy":
      copied += event.text;
      if (event.more) break;
      void copy(copied);
      copied = "";
      break;
    case "notice":
      showNotice(relay(event.message));
      break;
  }
});
