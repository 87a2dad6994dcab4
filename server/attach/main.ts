import type { ServerMessage, Size } from "../../shared/protocol.ts";
import { IcodeError } from "../base/problem.ts";
import { loadXterm } from "../serve/screen/xterm.ts";
import { Attachment } from "./attachment.ts";
import { screenArea } from "./display.ts";
import { Remote } from "./remote.ts";
import { State } from "./state.ts";
import { findTarget } from "./target.ts";

export interface AttachOptions {
  link?: string;
  terminal?: string;
  name?: string;
  /** Such as `ctrl+]`. */
  detachKey: string;
}

/** `icode attach`: shows a served terminal in this one until the person detaches or is turned away. */
export async function attach({ link, terminal, name, detachKey }: AttachOptions): Promise<void> {
  // From here on, ps does not show a link that was given as an argument.
  process.title = "icode attach";
  if (!process.stdout.isTTY || !(process.stdin.isTTY || link === "-")) {
    throw new IcodeError("no_terminal", "icode attach needs a terminal. Over SSH, add -t.");
  }
  const target = await findTarget(link, terminal);
  const createXterm = await loadXterm();
  const state = new State();
  let attachment: Attachment | undefined;
  await new Promise<void>((detach, failed) => {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"]) process.on(signal, detach);
    const remote: Remote = new Remote(target, {
      name: name ?? process.env.USER,
      size: (): Size => screenArea(state),
      message: (message: ServerMessage): void => {
        // Until then the terminal is left alone, so a refusal is printed like any other error.
        if (message.type === "welcome") {
          attachment ??= new Attachment({ state, remote, createXterm, detachKey, detach });
        }
        attachment?.message(message);
      },
      output: (data: Buffer): void => attachment?.output(data),
      offline: (): void => attachment?.offline(),
      failed,
    });
    remote.open();
  }).finally(() => attachment?.close());
  process.stderr.write("Detached. The terminal goes on without you.\n");
}
