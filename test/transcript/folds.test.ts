import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { loadSettings } from "../../server/config/settings.ts";
import type { Entry } from "../../server/sessions/entries.ts";
import { call, loadRenderers, Pane, prompt, reply, result, turnEnd } from "./pane.ts";

const { settings: defaults } = await loadSettings({ HOME: "/nonexistent" });
const read = (name: string) => [
  call("read_file", "filesystem.read", name),
  result({ status: "ok", text: `in ${name}` }),
];

function paneWith(entries: Entry[], settings = {}, height = 30): Pane {
  const pane = new Pane(entries, 60, height);
  pane.pane.configure({ ...defaults, ...settings });
  return pane;
}

function find(pane: Pane, query?: string): void {
  if (query) pane.pane.find(query);
  else pane.pane.findNext(-1);
  do pane.styled();
  while (pane.wantsFrame);
  expect(pane.pane.finding).not.toBe("searching");
}

test("a group folds once it is over, a turn once it has succeeded, and neither while it is being read", () => {
  const pane = paneWith([prompt("go"), ...read("a"), ...read("b")]);
  expect(pane.text()).toMatch(/Read a\n.*Read b$/);
  expect(pane.add(reply("A remark."), ...read("c")).text()).toMatch(/▸ 2 reads\n\n.*A remark.*\n\n.*Read c$/);
  expect(pane.add(turnEnd("interrupted")).text()).toContain("Read c");

  const essay = reply(`An essay. ${"word ".repeat(120)}`);
  const turn = [prompt("go"), ...read("a"), reply("A remark."), ...read("b"), essay, ...read("c"), reply("End.")];
  expect(paneWith([...turn, turnEnd("done")]).text()).toMatch(
    /go.*\n\n▸ 2 reads\n\n.*An essay[\s\S]*▸ 1 read\n\n.*End\./,
  );
  expect(paneWith([...turn, turnEnd("done")], { "ui.chat.fold_finished_turns": false }).text()).toContain("A remark.");
  const thought = [reply("Yes.", { reasoning: "First line\nsecond line" })];
  expect(paneWith(thought).text()).not.toContain("second line");
  expect(paneWith(thought, { "ui.chat.show_thinking": true }).text()).toContain("second line");

  const reading = paneWith([prompt("go"), ...[..."abcdefghijkl"].flatMap(read)], {}, 4);
  reading.pane.scrollBy(-4);
  reading.styled();
  reading.pane.scrollBy(-1);
  const before = reading.text();
  expect(reading.add(reply("End."), turnEnd("done")).text()).toBe(before);
});

test("a search visits every match once, wherever it is folded or wrapped, and keeps it in a new size", () => {
  // A clock this quick ends a frame's share of the search after each step.
  let nowMs = performance.now();
  const clock = vi.spyOn(performance, "now").mockImplementation(() => (nowMs += 5));
  onTestFinished(() => clock.mockRestore());
  const words = fc.array(fc.constantFrom("a needle", "hay", "haystack ".repeat(9), "\n\n"), { maxLength: 8 });
  const kinds = fc.constantFrom("prompt", "reply", "thought", "read", "end");
  fc.assert(
    fc.property(fc.array(fc.tuple(kinds, words), { minLength: 1, maxLength: 12 }), (parts) => {
      const entries = parts.flatMap(([kind, list]) => {
        const text = `text ${list.join(" ")}`;
        if (kind === "read") return [call("read_file", "filesystem.read", "file"), result({ status: "ok", text })];
        if (kind === "end") return [reply(text), turnEnd("done")];
        return kind === "prompt" ? prompt(text) : kind === "reply" ? reply(text) : reply("", { reasoning: text });
      });
      const pane = paneWith(entries, {}, 8);
      let visits = 0;
      for (find(pane, "A NEEDLE"); !pane.pane.finding; find(pane)) {
        expect(pane.styled().join("")).toContain("\x1b[7m");
        [pane.width, pane.height] = visits % 2 ? [60, 8] : [24, 3];
        expect(pane.styled().join("")).toContain("\x1b[7m");
        visits++;
      }
      expect(visits).toBe(parts.flatMap(([, list]) => list).filter((word) => word === "a needle").length);
    }),
    { seed: 6, numRuns: 60 },
  );
});

test("a very long reply is read between frames, unless a search or scrolling needs it first", async () => {
  await loadRenderers();
  const entries = () => [reply(`A **needle**\n\n${"Some **hay**.\n\n".repeat(6000)}The **end**`)];
  const pane = paneWith(entries());
  expect(pane.text()).toContain("The **end**");
  await expect.poll(() => pane.wantsFrame).toBe(true);
  expect(pane.text()).toContain("The end");

  const scrolled = paneWith([reply(Array.from({ length: 6000 }, (_, i) => `# Head ${i}`).join("\n\n"))], {}, 5);
  scrolled.styled();
  scrolled.pane.scrollBy(-4);
  expect(scrolled.text()).toMatch(/^\W*Head 599\d/);
  expect(scrolled.text()).not.toContain("# Head");

  const searched = paneWith(entries());
  searched.styled();
  find(searched, "a needle");
  expect(searched.styled().find((line) => line.includes("\x1b[7m"))).toContain("needle");
  expect(searched.text()).toContain("A needle");
});
