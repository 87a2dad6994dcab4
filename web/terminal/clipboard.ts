import type { Terminal } from "@xterm/xterm";
import { limits, MiB } from "../../shared/limits.ts";
import { showNotice } from "../notice.ts";
import { say } from "../words/say.ts";

/** The only way to copy at a plain-HTTP address, where `navigator.clipboard` is missing. */
function copyByCommand(text: string): boolean {
  let filled = false;
  const fill = (event: ClipboardEvent): void => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
    event.stopPropagation();
    filled = true;
  };
  addEventListener("copy", fill, true);
  const allowed = document.execCommand("copy");
  removeEventListener("copy", fill, true);
  return allowed && filled;
}

/** Resolves with whether the browser allowed it. */
export async function writeClipboard(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return copyByCommand(text);
  }
}

export async function copy(text: string): Promise<void> {
  if (await writeClipboard(text)) showNotice(say("Copied"));
  // Browsers that refuse a copy out of the blue allow one from a click.
  else
    showNotice(say("Not copied yet: the browser needs a click."), { label: say("Copy"), run: () => void copy(text) });
}

export function handlePaste(terminal: Terminal, area: HTMLElement): void {
  const paste = (event: ClipboardEvent): void => {
    event.preventDefault();
    event.stopPropagation();
    const raw = event.clipboardData?.getData("text/plain") ?? "";
    // Each further pass over megabytes would be felt.
    const isPlain = !/[^\0-\x1a\x1c-\x7f]/.test(raw);
    // With its escape character shown as a symbol, an end-of-paste marker cannot turn the rest into keys.
    const text = isPlain ? raw : raw.replace(/[\x1b\x9b]/g, "␛");
    const bytes = isPlain ? text.length : new Blob([text]).size;
    if (bytes > limits.promptBytes) {
      showNotice(
        say("Not pasted: the limit is {0} MiB. Save it as a file and name that instead.", limits.promptBytes / MiB),
      );
    } else if (text) terminal.paste(text);
    else showNotice(say("The clipboard holds no text to paste."));
  };
  area.addEventListener("paste", paste, true);
}
