import { EventEmitter } from "node:events";
import { openCore } from "../../server/agent/core.ts";
import type { AgentEvent, CoreOptions } from "../../server/agent/protocol.ts";
import { Secrets } from "../../server/base/secrets.ts";
import type { Sandbox } from "../support/sandbox.ts";
import { waitUntil } from "../support/waiting.ts";

/** The core as a front end meets it: commands in, events out. `react` sees each event after the opening ones. */
export async function drive(box: Sandbox, options: Partial<CoreOptions> = {}, react = (_event, _send) => {}) {
  const events: AgentEvent[] = [];
  const changes = new EventEmitter();
  const core = await openCore(
    { frontEnd: "tui", approval: "manual", env: box.env, secrets: new Secrets(), workdir: box.project, ...options },
    (event) => {
      events.push(event);
      changes.emit("change");
    },
  );
  box.defer(core.close);
  changes.on("change", () => react(events.at(-1), core.send));
  let seen = events.length;

  /** The first matching event after the one last waited for. */
  async function next(type: string, test = (_event) => true) {
    const index = await waitUntil(
      () => events.findIndex((event, i) => i >= seen && event.type === type && test(event)) + 1 || undefined,
      { what: `a ${type} event`, changes, exited: new Promise(() => {}), show: () => JSON.stringify(events, null, 1) },
    );
    seen = index;
    return events[index - 1];
  }

  return {
    ...core,
    events,
    next,
    prompt: (text: string) => core.send({ type: "prompt", text }),
    idle: async () => (await next("activity", ({ activity }) => activity.kind === "idle")).activity.last,
    entries: (type: string) => events.flatMap((event) => (event.entry?.type === type ? [event.entry] : [])),
  };
}

/** A step that sends some text, then waits for `release`. */
export function heldReply(text: string) {
  let release: () => void;
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  const step = async (reply) => {
    reply.text(text);
    await released;
  };
  return { step, release };
}
