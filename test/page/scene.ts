import type { BrowserContextOptions } from "playwright-core";
import { onTestFinished } from "vitest";
import type { Down } from "../../server/channel/messages.ts";
import { rig } from "../serve/rig.ts";
import type { useBrowser } from "../support/browser.ts";

/** The modes that the TUI sets: alternate screen, all mouse events in SGR form, bracketed paste. */
export const TUI_MODES = "\x1b[?1049h\x1b[?1003h\x1b[?1006h\x1b[?2004h";

/** The real server around a program that the test controls, showing `ready`, and someone about to visit it. */
export function useScene(newVisitor: ReturnType<typeof useBrowser>) {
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
      await tab.button("More").waitFor();
      return tab;
    };
    const heard = new Set<Down>();
    /** The next message of this type that the program is sent. */
    const hears = async <Type extends Down["type"]>(type: Type) => {
      const next = () => server.puppet.down.find((message) => message.type === type && !heard.has(message));
      await server.puppet.until(() => next() !== undefined);
      const message = next() as Down & { type: Type };
      heard.add(message);
      return message;
    };
    return { ...server, visitor, another, open, hears };
  };
}
