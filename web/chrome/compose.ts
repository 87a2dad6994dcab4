import { limits, MiB } from "../../shared/limits.ts";
import { inParts } from "../../shared/protocol.ts";
import { addressOf } from "../address.ts";
import { isTouch } from "../dom.ts";
import type { Connection } from "../first/connection.ts";
import { showNotice } from "../notice.ts";
import { recall, remember } from "../storage.ts";
import { say } from "../words/say.ts";
import { box, button, element, labelled } from "./element.ts";
import { icon } from "./icons.ts";
import type { Receipts } from "./receipts.ts";
import type { State } from "./state.ts";

const TYPING_EVERY_MS = 1000;

interface ComposeHost {
  connection: Connection;
  receipts: Receipts;
  chooseFiles(): void;
  /** The server has taken this message. */
  sent(id: number, text: string): void;
}

/** A native text box, where autocorrect and dictation work. Its text is kept, for each terminal, until it has arrived. */
export function composeBox(state: State, { connection, receipts, chooseFiles, sent }: ComposeHost): HTMLElement {
  const field = element("textarea", { rows: 1, ariaLabel: say("Message") });
  const attach = labelled(say("Attach a file"), button("quiet", chooseFiles, icon("attach")));
  const send = labelled(
    say("Send"),
    button("send", () => void submit(), icon("up")),
  );
  let draft: `draft.${string}` | undefined;
  let sending = false;
  let announcedAt = 0;

  function refresh(): void {
    send.disabled = sending || !field.value.trim();
    field.style.height = "";
    if (field.value) field.style.height = `${field.scrollHeight}px`;
  }

  async function submit(): Promise<void> {
    const [text, from] = [field.value, draft];
    if (send.disabled || !from) return;
    if (!connection.online) return showNotice(say("Not connected. Your message is kept here."));
    if (new Blob([text]).size > limits.promptBytes) {
      return showNotice(say("Not sent: the limit is {0} MiB.", limits.promptBytes / MiB));
    }
    const ticket = receipts.expect();
    for (const { part, more } of inParts(text)) connection.send({ type: "compose", id: ticket.id, text: part, more });
    sending = true;
    refresh();
    const problem = await ticket.problem;
    sending = false;
    if (problem) showNotice(problem);
    else {
      // Whatever was typed while it travelled stays.
      if (field.value.startsWith(text)) field.value = field.value.slice(text.length);
      remember(from, field.value);
      sent(ticket.id, text);
    }
    refresh();
  }

  field.oninput = (): void => {
    if (draft) remember(draft, field.value);
    refresh();
    if (!connection.online || Date.now() - announcedAt < TYPING_EVERY_MS) return;
    announcedAt = Date.now();
    connection.send({ type: "typing" });
  };
  field.onkeydown = (event: KeyboardEvent): void => {
    // A phone's keyboard has no Shift+Enter, so there Enter starts a line.
    const sends = event.ctrlKey || event.metaKey || !(event.shiftKey || isTouch());
    if (event.key !== "Enter" || event.isComposing || !sends) return;
    event.preventDefault();
    void submit();
  };
  field.onfocus = (): void => state.pickUp();

  state.watch(() => {
    if (!state.welcome) return;
    const { terminal, kind, you } = state.welcome;
    const key = `draft.${addressOf().share ?? "own"}.${terminal}` as const;
    if (key === draft) return;
    draft = key;
    const suggests = you.role === "suggest";
    const command = kind === "shell" && !suggests;
    attach.hidden = suggests;
    field.placeholder = suggests ? say("Suggest a message to the owner") : command ? say("Command") : say("Message");
    field.spellcheck = !command;
    field.autocapitalize = command ? "off" : "sentences";
    field.setAttribute("autocorrect", command ? "off" : "on");
    field.value = recall(key) ?? "";
    refresh();
  });
  return box("compose", attach, field, send);
}
