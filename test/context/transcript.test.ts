import { expect, test } from "vitest";
import { createTranscript } from "../../server/tui/transcript/transcript.ts";
import { plain, prompt, theme } from "../transcript/pane.ts";

test("a long session lets go of its older blocks, and fetches them when the user scrolls there", () => {
  const asked: number[] = [];
  const pane = createTranscript(theme, { redraw: () => {}, copy: () => {}, send: ({ tip }) => asked.push(tip) });
  const span = { fromTurn: 1, toTurn: 2 };
  const compaction = { type: "compaction", span, summary: "\x1b[2Jbrief", tokensBefore: 9000, tokensAfter: 900 };
  const entries = Array.from({ length: 900 }, (_, i) => ({
    ...((i + 1) % 300 ? prompt(`Message ${i + 1}`) : compaction),
    id: i + 1,
    parent: i || null,
  }));
  for (const entry of entries) pane.apply({ type: "entry", entry });
  const screen = () => pane.render(60, 10, "*").map(plain).join("\n");
  expect([screen().endsWith("▸ Compressed turns 1–2 · 9k → 900 tokens"), asked]).toEqual([true, []]);

  pane.toggleDetails();
  pane.scrollBy(-10_000);
  const top = screen();
  expect(top).toMatch(/Summary\n +\ufffd\[2Jbrief\n\n❯ Message 601/);
  expect([screen(), asked]).toEqual([top, [599]]);
  pane.apply({ type: "earlier", tip: 599, entries: entries.slice(500, 599) });
  expect(screen()).toBe(top);
  pane.scrollBy(-2);
  expect(screen()).toMatch(/^❯ Message 599/);
});
