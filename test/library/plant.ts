import { randomUUID } from "node:crypto";
import { utimesSync } from "node:fs";

export const inSession = (id: string, name = "") => `~/.icode/sessions/${id}/${name}`;

/** Sessions as they lie on disk, the first being the newest. */
export function plant(box, amount: number): string[] {
  return Array.from({ length: amount }, (_, n) => {
    const id = randomUUID();
    const facts = { version: 1, cwd: box.project, frontEnd: n % 10 === 9 ? "cli" : "tui" };
    box.writeFiles({
      [inSession(id, "log.jsonl")]:
        `${JSON.stringify({ type: "session", id, at: 1, agent: "Code", model: "scripted", ...facts })}\n`,
      [inSession(id, "index.json")]: JSON.stringify({ ...facts, opening: `Task ${n}.`, turns: n }),
      [inSession(id, "prompts.txt")]: `Task ${n}.\nthen Needle${n}!\n`,
    });
    utimesSync(box.path(inSession(id, "log.jsonl")), 1e9 - n, 1e9 - n);
    return id;
  });
}
