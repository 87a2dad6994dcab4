import { setImmediate as nextTurn } from "node:timers/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { loadConfig } from "../../server/agent/setup/config.ts";
import { Secrets } from "../../server/base/secrets.ts";
import { AgentsDialog } from "../../server/tui/forms/agents/dialog.ts";
import { ModelsDialog } from "../../server/tui/forms/models/dialog.ts";
import { SettingsDialog } from "../../server/tui/forms/settings.ts";
import { clickAt } from "../../server/tui/screen/frame.ts";
import { rowWidth } from "../../server/tui/views/pieces.ts";
import { apiKey, sandbox } from "../support/sandbox.ts";
import { theme } from "../transcript/pane.ts";

const KEYS = "tab tab shift+tab down down down up left right enter enter pageDown escape backspace ctrl+s".split(" ");
const TEXTS = [" ", "n", "c", "d", "r", "7", "é界", "a: b\n#", "\x1b[2J"];
const step = fc.record({
  stroke: fc.oneof(
    { weight: 3, arbitrary: fc.constantFrom(...KEYS).map((name) => ({ type: "key" as const, name })) },
    fc.constantFrom(...TEXTS).map((text) => ({ type: "text" as const, text })),
  ),
  size: fc.constantFrom([20, 5], [40, 11], [60, 18], [120, 38], [220, 58]),
  click: fc.option(fc.record({ x: fc.nat(119), y: fc.nat(37) }), { freq: 2 }),
});

test.each([
  ["Models", async (host) => new ModelsDialog(host)],
  ["Agents", (host) => AgentsDialog.open(host)],
  ["Settings", (host) => SettingsDialog.open(host)],
])("%s fits any screen, hides the key and writes only sound files, whatever is pressed", async (_, open) => {
  await using box = await sandbox();
  const nothing = () => {};
  const progress = { busy: false, session: { cwd: box.project } };
  const look = { designs: [{ name: "light" }] };
  const ui = { env: box.env, secrets: new Secrets(), progress, look, send: nothing, redraw: nothing };
  const dialog = await open({ ui, close: nothing, redraw: nothing });
  for (const { stroke, size, click } of fc.sample(step, { seed: 1, numRuns: 300 })) {
    dialog.handle(stroke);
    await nextTurn();
    const [width, height] = size;
    const frame = dialog.render(width, height, theme);
    expect(frame.rows).toHaveLength(height);
    expect(Math.max(...frame.rows.map(rowWidth))).toBeLessThanOrEqual(width);
    const text = frame.rows.flat().map((piece) => piece.text);
    expect(text.join("")).not.toContain(apiKey.slice(3, 14));
    if (click) clickAt(frame, click);
  }
  expect((await loadConfig(ui, box.project)).warnings).toEqual([]);
});
