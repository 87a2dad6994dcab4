import type { Terminal } from "@xterm/xterm";
import type { Input } from "../terminal/input.ts";
import { say } from "../words/say.ts";
import { box, button, labelled } from "./element.ts";
import { type IconName, icon } from "./icons.ts";

const ARROWS: [name: string, picture: IconName, final: string][] = [
  [say("Left"), "left", "D"],
  [say("Up"), "up", "A"],
  [say("Down"), "down", "B"],
  [say("Right"), "right", "C"],
];
const FUNCTION_KEYS = ["OP", "OQ", "OR", "OS", ...[15, 17, 18, 19, 20, 21, 23, 24].map((code) => `[${code}~`)];
const RARER: [label: string, data: string][] = [
  ["^C", "\x03"],
  ["⇧Tab", "\x1b[Z"],
  ["PgUp", "\x1b[5~"],
  ["PgDn", "\x1b[6~"],
  ["Home", "\x1b[H"],
  ["End", "\x1b[F"],
  ...FUNCTION_KEYS.map((tail, index): [string, string] => [`F${index + 1}`, `\x1b${tail}`]),
];

function withCtrl(data: string): string {
  if (/^[a-z@[-_ ]$/i.test(data)) return String.fromCharCode(data.charCodeAt(0) & 0x1f);
  return data.replace(/^\x1b[[O]([A-DFH])$/, "\x1b[1;5$1");
}

/** The keys that a phone lacks. Ctrl stays down for one key, from here, the terminal or the text box in `dock`. */
export function keyBar(terminal: Terminal, input: Input, dock: HTMLElement): HTMLElement {
  const isDown = (): boolean => ctrl.ariaPressed === "true";
  const toggle = (): void => {
    ctrl.ariaPressed = String(!isDown());
    // The next key needs a keyboard.
    if (isDown() && !(document.activeElement instanceof HTMLTextAreaElement)) terminal.focus();
  };
  const ctrl = button("key", toggle, "Ctrl");
  ctrl.ariaPressed = "false";
  input.modify = (data: string): string => {
    if (!isDown()) return data;
    ctrl.ariaPressed = "false";
    return withCtrl(data);
  };
  dock.addEventListener("beforeinput", (event) => {
    if (!isDown() || !event.data) return;
    event.preventDefault();
    terminal.input(event.data.slice(-1));
  });

  const key = (face: string | SVGElement, data: string): HTMLElement => button("key", () => terminal.input(data), face);
  const arrows = ARROWS.map(([name, picture, final]) => {
    const press = (): void => terminal.input(`\x1b${terminal.modes.applicationCursorKeysMode ? "O" : "["}${final}`);
    return labelled(name, button("key", press, icon(picture)));
  });
  const enter = labelled("Enter", key(icon("enter"), "\r"));
  const rarer = RARER.map(([label, data]) => key(label, data));
  return box("keys", key("Esc", "\x1b"), key("Tab", "\t"), ctrl, ...arrows, enter, ...rarer);
}
