import { overflows, replies, type Step } from "../model/index.ts";
import { prose, says, sideKind } from "./support.ts";

export const TASK = "Read numbers.txt a line at a time.";
const WRITES_EVERY = 100;

/** Few bytes to a token, since the scripted server's time goes by the byte. */
export const taskFiles = (steps: number) => ({
  "numbers.txt": Array.from(
    { length: steps },
    (_, i) => `step ${i + 1} ${prose(20 + (i % 7) * 40, i % 5 ? "a" : "界")}\n`,
  ).join(""),
});

/**
 * A model that keeps no count of its own: it takes its next step from the results that it is sent. Its writes fail if
 * they are run twice, since they do not overwrite.
 */
export function worker(steps: number): Step {
  return (reply, request) => {
    if (sideKind(request)) return says(`So far so good. ${prose(300)}`)(reply, request);
    const latest = request.toolResults.findLast((text) => /\|step \d/.test(text));
    const step = Number(/\|step (\d+)/.exec(latest ?? "")?.[1] ?? 0) + 1;
    if (step > steps) return says("All read.")(reply, request);
    const read = { name: "read_file", args: { path: "numbers.txt", offset: step, limit: 1 } };
    const write = { name: "write_file", args: { path: `out/${step}.txt`, content: "x" } };
    const reasoning = step % 3 ? "" : "Onwards.";
    return replies({ reasoning, calls: step % WRITES_EVERY ? [read] : [read, write] })(reply, request);
  };
}

const faults: Record<string, Step> = {
  429: (reply) => reply.fail(429, "Rate limit reached: too many tokens per minute"),
  500: (reply) => reply.fail(500),
  reset: (reply) => reply.response.destroy(),
  cut: (reply) => {
    reply.text("Half a");
    reply.call("read_file", '{"path":"num');
    reply.cut();
  },
  overflow: overflows(),
  stall: (reply) => reply.closed,
};

/** Fails about one request in 25, those about the conversation too. Stalls take real time, so there are only two. */
export function withFaults(step: Step, seed: number): { step: Step; met: Record<string, number> } {
  const met: Record<string, number> = {};
  let [state, calm] = [seed, 0];
  const random = (below: number) => {
    state = (Math.imul(state, 1103515245) + 12345) >>> 0;
    return (state >>> 8) % below;
  };
  return {
    met,
    step: (reply, request) => {
      // A second overflow straight after the first fails a turn, by design.
      const names = Object.keys(faults).filter((name) =>
        name === "overflow" ? calm > 10 && !random(4) : name !== "stall" || (met.stall ?? 0) < 2,
      );
      calm++;
      if (random(25)) return step(reply, request);
      const name = names[random(names.length)];
      met[name] = (met[name] ?? 0) + 1;
      if (name === "overflow") calm = 0;
      return faults[name](reply, request);
    },
  };
}
