import type { BrowserContextOptions } from "playwright-core";
import { onTestFinished } from "vitest";
import { rig } from "../serve/rig.ts";
import { useBrowser } from "../support/browser.ts";

/** The modes that the TUI sets: alternate screen, all mouse events in SGR form, bracketed paste. */
export const TUI_MODES = "\x1b[?1049h\x1b[?1003h\x1b[?1006h\x1b[?2004h";

/** The real server around a program that the test controls, showing `ready`, and someone about to visit it. */
export function useScene(args?: string[]) {
  const newVisitor = useBrowser(args);
  return async (options?: BrowserContextOptions) => {
    const server = await rig();
    onTestFinished(() => server[Symbol.asyncDispose]());
    const another = async (options?: BrowserContextOptions) => {
      const visitor = await newVisitor(options);
      onTestFinished(() => visitor[Symbol.asyncDispose]());
      return visitor;
    };
    const visitor = await another(options);
    server.puppet.do({ print: `${TUI_MODES}ready\r\n` });
    const open = async (link = server.link, who = visitor) => {
      const tab = await who.open(link);
      await tab.waitFor("ready");
      return tab;
    };
    return { ...server, visitor, another, open };
  };
}
