import type { Step } from "../model/index.ts";
import type { Expected } from "../support/screen.ts";
import { type App, type LaunchOptions, launch } from "../support/terminal.ts";

/** Launches the interface and waits until its session is open. */
export async function ready(options: LaunchOptions = {}): Promise<App> {
  const app = await launch(options);
  await app.screen.waitFor(options.model === false ? "Set up a model" : "Scripted");
  return app;
}

/** A step that says `text`, then holds the stream open until it is released or cut. */
export function holds(text: string): { step: Step; release: () => void } {
  let release = () => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  const step: Step = async (reply) => {
    reply.text(text);
    await Promise.race([released, reply.closed]);
  };
  return { step, release };
}

/** Makes `step` wait until `release` is called. */
export function gated(step: Step): { step: Step; release: () => void } {
  const gate = holds("One moment. ");
  return {
    release: gate.release,
    step: async (reply, request) => {
      await gate.step(reply, request);
      await step(reply, request);
    },
  };
}

/** The user's messages in the nth request, counted from 1. */
export async function prompts(app: App, nth: number): Promise<string[]> {
  return (await app.model.waitForRequest(nth)).userTexts;
}

/** Types, and waits for what that brings. */
export function typed(app: App, text: string, expected: Expected): Promise<string> {
  app.type(text);
  return app.screen.waitFor(expected);
}

export function click(app: App, text: string): void {
  app.drag(app.screen.find(text));
}

/** The rows of the input, without its border, mark and button. */
export function inputRows(text: string): string[] {
  const lines = text.split("\n");
  const box = lines.slice(
    lines.findLastIndex((line) => line.startsWith("╭")) + 1,
    lines.findLastIndex((line) => line.startsWith("╰")),
  );
  return box.map((line) => line.slice(4).replace(/\s*(Send|Interrupt|Continue|Retry|Run)?\s*│$/, ""));
}

export function waitForInput(app: App, expected: string): Promise<string> {
  return app.screen.waitFor((text) => inputRows(text).join("\n") === expected);
}
