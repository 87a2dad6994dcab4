import { setTimeout as sleep } from "node:timers/promises";
import { keys } from "../../support/terminal.ts";
import { ESC, type Scene, type Stage, shows } from "./stage.ts";
import { chinese, code, shapes } from "./texts.ts";

const DELTA_CHARS = 4000;
const END = "That is all";

/** Streams far faster than a model does, but slowly enough that frames are drawn on the way. */
export function streamed(kind: "text" | "reasoning", text: string) {
  return async (reply) => {
    for (let at = 0; at < text.length; at += DELTA_CHARS) {
      reply[kind](text.slice(at, at + DELTA_CHARS));
      await sleep(15);
    }
    reply.text(`\n\n${END}`);
  };
}

async function read(stage: Stage, kind: "text" | "reasoning", text: string): Promise<void> {
  await stage.begin();
  stage.box.model.play([streamed(kind, text)]);
  if (kind === "reasoning") await stage.make(keys.ctrl("x"));
  await stage.press("streaming", "Go\r", shows(END), shows("✓ Done"));
  await stage.resize("resizing");
  await stage.press("scrolling", keys.pageUp, keys.pageUp, keys.pageUp);
  await stage.press("/find", "/find Hello\r", shows("Ended 1."), ESC);
  await stage.step("resuming", () => stage.open(["-c"], END));
}

export const scenes: Record<string, Scene> = {
  ...Object.fromEntries(
    Object.entries(shapes).map(([name, make]): [string, Scene] => [
      `reply of ${name}`,
      (stage, size) => read(stage, "text", make(20_000 * size)),
    ]),
  ),
  "reply past the Markdown limit": (stage, size) => read(stage, "text", code(100_000 * size)),
  reasoning: (stage, size) => read(stage, "reasoning", chinese(10_000 * size) + code(10_000 * size)),
};
