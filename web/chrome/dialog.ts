import { byId } from "../dom.ts";
import { focusTyping } from "../terminal/focus.ts";
import { say } from "../words/say.ts";
import { messageOf } from "./api.ts";
import { box, button, type Child, element, labelled } from "./element.ts";
import { icon } from "./icons.ts";

/** Modal, so that no key meant for it reaches the terminal. It leaves the page when closed, with all that it showed. */
export function showModal(className: string, label: string, ...children: Child[]): HTMLDialogElement {
  const dialog = element("dialog", { className, ariaLabel: label, tabIndex: -1 }, box("content", ...children));
  dialog.onclose = (): void => {
    dialog.remove();
    focusTyping();
  };
  // Only the backdrop is the dialog's own: its content fills the rest.
  dialog.onmousedown = (event: MouseEvent): void => {
    if (event.target !== dialog) return;
    event.preventDefault();
    dialog.close();
  };
  byId("app").append(dialog);
  dialog.showModal();
  return dialog;
}

export function closeDialogs(): void {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

export function showDialog(title: string, ...children: Child[]): HTMLDialogElement {
  const close = labelled(
    say("Close"),
    button("quiet", () => dialog.close(), icon("close")),
  );
  const dialog = showModal("sheet", title, element("header", {}, element("h1", {}, title), close), ...children);
  return dialog;
}

/** Runs `work` with its button disabled. A failure goes in `problem`, since notices are behind the dialog. */
export async function attempt(control: HTMLButtonElement, problem: HTMLElement, work: () => unknown): Promise<void> {
  control.disabled = true;
  problem.textContent = "";
  try {
    await work();
  } catch (error) {
    problem.textContent = messageOf(error);
  }
  control.disabled = false;
}

export function problemLine(): HTMLElement {
  return element("p", { className: "problem", role: "alert" });
}

interface Question {
  title: string;
  detail: string;
  /** A line of text to fill in. */
  field?: { label: string; value: string; maxLength: number };
  yes: string;
  no?: string;
  grave?: boolean;
  run(text: string): unknown;
}

/** Stays open until `run` has succeeded, or the person declines. */
export function ask({ title, detail, field, yes, no = say("Cancel"), grave, run }: Question): void {
  const input = field && element("input", { ariaLabel: field.label, value: field.value, maxLength: field.maxLength });
  const problem = problemLine();
  const cancel = button("plain", () => dialog.close(), no);
  const confirm = element("button", { className: grave ? "grave" : "" }, yes);
  const form = element("form", {}, element("p", {}, detail), input, problem, box("actions", cancel, confirm));
  form.onsubmit = (event: Event): void => {
    event.preventDefault();
    void attempt(confirm, problem, async () => {
      await run(input?.value.trim() ?? "");
      dialog.close();
    });
  };
  const dialog = showDialog(title, form);
  (input ?? cancel).focus();
  input?.select();
}
