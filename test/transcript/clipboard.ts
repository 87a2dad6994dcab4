import { expect, vi } from "vitest";
import type { App } from "../support/terminal.ts";

/** All that the program has sent to the terminal's clipboard. */
export function copied(app: App): string[] {
  const sent = app.output.matchAll(/\x1b\]52;c;([\w+/=]*)\x07/g);
  return Array.from(sent, ([, text]) => Buffer.from(text, "base64").toString());
}

export async function copies(app: App, act: () => void, expected: string): Promise<void> {
  const before = copied(app).length;
  act();
  await vi.waitFor(() => expect(copied(app).slice(before)).toEqual([expected]), { timeout: 20_000, interval: 10 });
}
