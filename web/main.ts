/** Puts a terminal on the socket that the first script opened. */
import type { Exit, ViewerMessage } from "../shared/protocol.ts";
import { guardAgainstCtrlW } from "./chrome/close-guard.ts";
import { showExit } from "./chrome/exit.ts";
import { showNotice } from "./chrome/notice.ts";
import { byId } from "./dom.ts";
import { copy, handlePaste } from "./terminal/clipboard.ts";
import { accelerate, createTerminal, terminalTheme } from "./terminal/create.ts";
import { Input } from "./terminal/input.ts";
import { handleKeys } from "./terminal/keys.ts";
import { Layout } from "./terminal/layout.ts";
import { handleLinks } from "./terminal/links.ts";
import { Output } from "./terminal/output.ts";
import { handlePointer } from "./terminal/pointer.ts";

const { connection } = window.icode;
const send = (message: ViewerMessage): void => connection.send(message);
const stage = byId("stage");
const terminal = createTerminal(byId("terminal"), byId("frame"));
window.icode.terminal = terminal;

let accelerated = false;
let copied = "";

const input = new Input(send);
const layout = new Layout(terminal, (size) => send({ type: "resize", size }));
const output = new Output(terminal, {
  acknowledge: (bytes: number): void => send({ type: "ack", bytes }),
  snapshotDrawn(): void {
    input.screenDrawn();
    layout.arrange();
    if (!accelerated) requestAnimationFrame(() => setTimeout(() => accelerate(terminal)));
    accelerated = true;
  },
});

function setExit(exit: Exit | undefined): void {
  showExit(exit);
  input.running = layout.running = !exit;
  if (!exit) terminal.focus();
}

terminal.onData((data) => input.enter(data));
handleKeys(terminal);
handlePaste(terminal, stage);
handlePointer(terminal, stage);
handleLinks(terminal, stage);
guardAgainstCtrlW(stage);
byId("start").onclick = (): void => send({ type: "start" });
byId("take-size").onclick = (): void => send({ type: "hold" });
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
    case "connecting":
    case "offline":
    case "rejected":
      input.live = false;
      copied = "";
      output.newSocket();
      break;
    case "accepted":
    case "started":
      setExit(undefined);
      break;
    case "exited":
      setExit(event);
      break;
    case "viewers":
      layout.holder = event.holder;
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
      showNotice(event.message);
      break;
  }
});
