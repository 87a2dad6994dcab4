import { setTimeout as sleep } from "node:timers/promises";
import type { SeenRequest } from "../model/index.ts";
import type { Screen } from "../support/screen.ts";
import { App } from "../support/terminal.ts";
import { END_MARKER } from "./markdown.ts";
import { longReply, playTurns } from "./scripts.ts";
import { random } from "./stats.ts";
import type { Agent } from "./subject.ts";

/** An agent's UI, through a pty or a socket. */
export interface Viewer {
  screen: Screen;
  type(text: string): void;
}

export const size = { cols: 120, rows: 40 };
/** A key that is on no start-up screen. */
export const PROBE = "ж";
const CLEAR_LINE = "\x15";

/** Resolves with the arrival time of the output that made `test` true. */
export async function shownAt({ screen }: Viewer, test: (text: string, arrivedAt: number) => boolean): Promise<number> {
  let arrivedAt = performance.now();
  const note = (at: number): void => {
    arrivedAt = at;
  };
  screen.changes.on("change", note);
  let passedAt = 0;
  const passes = (text: string): boolean => {
    passedAt = arrivedAt;
    return test(text, arrivedAt);
  };
  passes.toString = (): string => String(test);
  await screen.waitFor(passes, 90_000).finally(() => screen.changes.off("change", note));
  return passedAt;
}

/** Kernel echo is off, so a key on the screen was drawn by the program. The NUL starts the clock. */
export async function startInPty(agent: Agent): Promise<{ app: App; startedAt: number }> {
  agent.reset?.();
  const command = ["sh", "-c", 'stty -echo; printf "\\0"; exec "$@"', "sh", agent.bin] as const;
  const app = new App(agent.box, { ...size, background: "#000000", command, args: agent.tui });
  const startedAt = await new Promise<number>((resolve) => app.pty.onData(() => resolve(performance.now())));
  return { app, startedAt };
}

/** Presses a key every 20 ms, since some programs drop what was typed before they were up. */
export function firstEcho(viewer: Viewer): Promise<number> {
  const typing = setInterval(() => viewer.type(PROBE), 20);
  return shownAt(viewer, (text) => text.includes(PROBE)).finally(() => clearInterval(typing));
}

/** Waits until the UI takes keys, lets its start-up work die down, and empties its input box. */
export async function settle(viewer: Viewer, settleMs: number): Promise<void> {
  await firstEcho(viewer);
  await sleep(settleMs);
  for (let i = 0; i < 20 && viewer.screen.text().includes(PROBE); i++) {
    viewer.type(CLEAR_LINE);
    await sleep(250);
  }
  await viewer.screen.waitForGone(PROBE, 5000);
}

/** Submits a prompt, and resolves as the model starts on the long reply. */
export async function startReply(agent: Pick<Agent, "box">, viewer: Viewer): Promise<SeenRequest> {
  viewer.type("write the report");
  await viewer.screen.waitFor("write the report");
  await sleep(400); // Or Enter would count as part of a paste.
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`No request came\n${viewer.screen.text()}`)), 20_000);
    playTurns(agent.box.model, (reply, request) => {
      clearTimeout(timer);
      resolve(request);
      return longReply(reply, request);
    });
    viewer.type("\r");
  });
}

/** Resolves, after the final repaint, with the time at which the reply's last word was shown. */
export async function endOfReply(viewer: Viewer, onScreen?: (text: string) => void): Promise<number> {
  const at = await shownAt(viewer, (text) => {
    onScreen?.(text);
    return text.includes(END_MARKER);
  });
  await sleep(500);
  return at;
}

/**
 * The time until each key is drawn. Keys go out on a schedule, whether or not earlier ones were drawn, so that stalls
 * count in full. 80 fit on one line of an input box, and inside the 10 s of the long reply.
 */
export async function keyDelays(viewer: Viewer, keys = 80): Promise<number[]> {
  // With two to start from, the run of q's is longer than any in ordinary text.
  for (const waitMs of [300, 100]) {
    await sleep(waitMs);
    viewer.type("q");
  }

  const sentAt: number[] = [];
  const typing: number[] = [];
  const jitter = random(2);
  const typeKeys = async (): Promise<void> => {
    for (let i = 0; i < keys; i++) {
      await sleep(80 + jitter() * 60);
      sentAt.push(performance.now());
      viewer.type("q");
    }
  };
  const allDrawn = shownAt(viewer, (text, arrivedAt) => {
    const drawn = (/q{3,}/.exec(text)?.[0].length ?? 2) - 2;
    for (const at of sentAt.slice(typing.length, drawn)) typing.push(arrivedAt - at);
    return drawn === keys;
  });
  await Promise.all([typeKeys(), allDrawn]);
  return typing;
}
