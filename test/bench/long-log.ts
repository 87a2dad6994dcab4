import { readFileSync } from "node:fs";
import { tailStart, tokensOf } from "../../server/agent/context/items.ts";
import { History } from "../../server/agent/history.ts";
import { type Entry, entrySchema, headerSchema, type Setup } from "../../server/sessions/entries.ts";
import { longMarkdown } from "./markdown.ts";

export const LAST_WORDS = "SESSIONEND4471";
// As in a window of 128,000 tokens.
const [BUDGET_TOKENS, TAIL_TOKENS] = [108_000, 20_000];

function compaction({ items, facts }: History, last: Entry, setup: Setup): Entry {
  const tail = items.slice(tailStart(items, TAIL_TOKENS));
  return {
    ...{
      id: last.id + 1,
      parent: last.id,
      author: "icode",
      at: last.at,
      type: "compaction",
      setup,
      facts: structuredClone(facts),
    },
    span: { fromId: 1, keptId: tail[0]?.id ?? 0, fromTurn: 1, toTurn: facts.turns },
    ...{ tokensBefore: BUDGET_TOKENS, tokensAfter: TAIL_TOKENS, usage: facts.usage, erased: false, items: tail },
  };
}

/** A log of this many messages: the one turn in the log at `path`, repeated with other text and compacted as it would be. */
export function longLog(path: string, messages: number): string {
  const [header, ...lines] = readFileSync(path, "utf8").trimEnd().split("\n");
  const turn = lines.map((line) => entrySchema.parse(JSON.parse(line)));

  const sections = longMarkdown()
    .split(/^(?=## )/m)
    .slice(1, -1);
  const entries: Entry[] = [];
  const history = new History([]);
  const add = (entry: Entry): void => {
    entries.push(entry);
    history.add(entry);
  };
  // Counted down, so that sessions of any length end on the same reply.
  for (let left = messages / 2 - 1; left >= 0; left--) {
    const text = `${sections[left % sections.length]}${left === 0 ? LAST_WORDS : ""}`;
    const last = entries.at(-1);
    if (last && tokensOf(history.items) > BUDGET_TOKENS)
      add(compaction(history, last, headerSchema.parse(JSON.parse(header ?? ""))));
    for (const entry of turn) {
      const parent = entries.at(-1)?.id ?? null;
      const copy = { ...entry, id: (parent ?? 0) + 1, parent };
      if (copy.type === "prompt") copy.text = `Describe part ${left} of the parser.`;
      if (copy.type === "reply") copy.reply = { ...copy.reply, text };
      add(copy);
    }
  }
  return `${[header, ...entries.map((entry) => JSON.stringify(entry))].join("\n")}\n`;
}
