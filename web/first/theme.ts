import type { Colours } from "../../shared/protocol.ts";
import { byId } from "../dom.ts";
import { FONT_FAMILY } from "../grid.ts";
import { recall, remember } from "../storage.ts";
import type { Connection } from "./connection.ts";

const root = document.documentElement;
const prefersLight = matchMedia("(prefers-color-scheme: light)");

function paint({ dark, background, foreground }: Colours): void {
  root.classList.toggle("light", !dark);
  root.style.setProperty("--background", background);
  root.style.setProperty("--foreground", foreground);
  byId<HTMLMetaElement>("theme-colour").content = background;
}

export function prefersDark(): boolean {
  return !prefersLight.matches;
}

function tellShade(connection: Connection): void {
  if (connection.online) connection.send({ type: "shade", dark: prefersDark() });
}

/** Keeps the page in the TUI's colours, starting from the last ones so that a light theme does not flash dark. */
export function followTheme(connection: Connection): void {
  root.style.setProperty("--monospace", FONT_FAMILY);
  const [shade, background, foreground] = recall("theme")?.split(" ") ?? [];
  if (background && foreground) paint({ dark: shade === "dark", background, foreground });
  else root.classList.toggle("light", prefersLight.matches);
  prefersLight.onchange = (): void => tellShade(connection);
  connection.listen((event) => {
    // It may have changed since the hello.
    if (event.type === "welcome") tellShade(connection);
    if (event.type !== "theme") return;
    paint(event);
    remember("theme", `${event.dark ? "dark" : "light"} ${event.background} ${event.foreground}`);
  });
}
