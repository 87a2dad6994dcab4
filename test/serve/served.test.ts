import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { Secrets } from "../../server/base/secrets.ts";
import { makePrivateFolder } from "../../server/channel/private-folder.ts";
import { Draft } from "../../server/tui/input/draft.ts";
import { Screen } from "../../server/tui/screen/screen.ts";
import { Veil } from "../../server/tui/screen/veil.ts";
import { loadWidths } from "../../server/tui/screen/width.ts";
import { DeskKeeper } from "../../server/tui/served/keeper.ts";

test("a secret is covered across styles and in a link, even if it was drawn before it was known", () => {
  const [secrets, screen, key] = [new Secrets(), new Screen(), "sk-no-key-required-0123456789"];
  screen.veil = new Veil(secrets);
  const texts = [
    `${key.slice(0, 9)}\x1b[1m${key.slice(9)}`,
    `\x1b]8;;https://a.test/#${key}\x07here`,
    "required https://api.test",
  ];
  const frame = { rows: texts.map((text) => [{ text, width: 40 }]), width: 40, scrolling: { top: 0, height: 0 } };
  expect(screen.draw(frame)).toContain(key);
  secrets.add(key);
  secrets.add("https://api.example.test/private");
  const covered = screen.draw(frame);
  expect(covered.match(/•/g)).toHaveLength(key.length);
  expect(covered).toMatch(/here.*required https:\/\/api\.test/);
  expect(covered).not.toContain("0123");
});

test("a secret is covered up to and including a sign that terminals may measure differently", async () => {
  await loadWidths();
  const [secrets, screen] = [new Secrets(), new Screen()];
  screen.veil = new Veil(secrets);
  secrets.add("0123456789€abcdefghijklm");
  const rows = [[{ text: "0123456789€abcdefghijklm", width: 40 }]];
  expect(screen.draw({ rows, width: 40, scrolling: { top: 0, height: 0 } })).not.toMatch(/0123|€/);
});

test("a message that is on its way to the log comes back after a crash, and one that got there does not", async () => {
  const folder = makePrivateFolder();
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const start = async () => {
    const takeBack = vi.fn();
    const session = { id: crypto.randomUUID(), cwd: folder, approval: "manual" };
    const app = { composer: { takeBack, ownDraft: new Draft() }, progress: { session, queue: [] } };
    const keeper = new DeskKeeper(join(folder, "desk.json"), app, { waiting: [] });
    await keeper.openCore(async () => ({}));
    return { keeper, restored: takeBack.mock.calls.flat().filter(({ text }) => text) };
  };
  const prompt = { text: "look at [Image #1]", files: ["/a.png"] };
  const first = await start();
  first.keeper.sent({ type: "prompt", ...prompt });
  first.keeper.save();
  const second = await start();
  expect(second.restored).toEqual([prompt]);
  second.keeper.sent({ type: "prompt", ...prompt });
  second.keeper.save();
  second.keeper.react({ type: "entry", entry: { type: "prompt", ...prompt } });
  expect((await start()).restored).toEqual([]);
});
