import { expect, test } from "vitest";
import { overflows } from "../model/index.ts";
import { keys, launch } from "../support/terminal.ts";
import { click, ready } from "../tui/helpers.ts";
import { prose, says, small, smallOptions, talk, WINDOW, withNotes } from "./support.ts";

test("/compact leaves a marker that opens, the status bar shows the context, and a smaller window can be accepted", async () => {
  const long = says(`${prose(3000)} Finished.`);
  const steps = [long, says("Short one."), overflows(16_000), says("It fits now.")];
  await using app = await ready({
    ...smallOptions({ model: withNotes(steps), files: { "AGENTS.md": prose(500) } }),
    cols: 120,
  });
  app.model.configure({ windowTokens: WINDOW });
  app.type("one\r");
  await app.screen.waitFor(/Finished[\s\S]*\d+% of 32k/);
  await app.screen.waitFor("Done in");
  app.type("two\r");
  await app.screen.waitFor(/Short one[\s\S]*Done in[\s\S]*[\d.]+k cached/);

  app.type("/compact keep it brief\r");
  expect(await app.screen.waitFor(/▸ Compressed turn 1 · [\d.]+k → [\d.]+k tokens/)).not.toContain("The summary text.");
  click(app, "Compressed");
  await app.screen.waitFor(/Summary[\s\S]*The summary text\./);

  app.type("three\r");
  await app.screen.waitFor(/its server takes 16,000 tokens/);
  expect(app.model.requests).toHaveLength(4);
  click(app, "Set it to 16,000");
  await app.screen.waitFor(/It fits now[\s\S]*% of 16k/);
  expect(await app.readFile("~/.icode/models/scripted.yaml")).toContain("max_context_tokens: 16000");
});

test("after a resume, scrolling up brings back the compacted turns, each once and in order", async () => {
  await using box = await small({ model: withNotes(says("Noted.")) });
  const core = await talk(box);
  for (let turn = 1; turn <= 170; turn++) {
    await core.turn(`Message ${turn}.`);
    if (turn % 80 === 0) await core.compact();
  }
  await core.close();

  await using app = await launch({ box, args: ["-c"], rows: 100 });
  let text = await app.screen.waitFor(/Message 160\.[\s\S]*Message 170\./);
  const numbers = (shown: string) => [...shown.matchAll(/❯ Message (\d+)/g)].map(([, number]) => Number(number));
  while (numbers(text)[0] !== 1) {
    const before = numbers(text)[0];
    app.type(keys.pageUp);
    text = await app.screen.waitFor((shown) => numbers(shown)[0] < before);
    const shown = numbers(text);
    expect(shown).toEqual(shown.map((_, i) => shown[0] + i));
    expect(shown.at(-1)).toBeGreaterThanOrEqual(before - 2);
  }
});
