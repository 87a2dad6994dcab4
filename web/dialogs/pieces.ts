import { encode } from "uqr";
import type { Reach } from "../../shared/api.ts";
import { box, button, type Child, element } from "../chrome/element.ts";
import { drawing } from "../chrome/icons.ts";
import { writeClipboard } from "../terminal/clipboard.ts";
import { relay, say } from "../words/say.ts";

export function qrCode(link: string): SVGElement {
  const { size, data } = encode(link, { border: 3 });
  const path = data.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : ""))).join("");
  return Object.assign(drawing("qr", size, path), { role: "img", ariaLabel: say("QR code of the link") });
}

export function copyButton(className: string, label: string, text: string): HTMLButtonElement {
  const copy = async (): Promise<void> => {
    control.textContent = (await writeClipboard(text)) ? say("Copied") : say("Not copied");
  };
  const control = button(className, () => void copy(), label);
  control.onblur = (): void => control.replaceChildren(label);
  return control;
}

function words(command: string): Child[] {
  return command.split(/( )/).map((part) => (part === " " ? part : element("span", {}, part)));
}

/** Says that nobody else can get to this server, and how to change that. */
export function outOfReach({ advice, commands }: Exclude<Reach, { url: string }>): HTMLElement {
  return box(
    "callout",
    element("h2", {}, say("Other devices cannot reach this server")),
    element("p", {}, relay(advice)),
    ...commands.map((command) =>
      box("command", element("code", {}, ...words(command)), copyButton("quiet", say("Copy"), command)),
    ),
  );
}
