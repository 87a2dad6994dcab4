import fc from "fast-check";
import { expect, test, vi } from "vitest";
import type { Xterm } from "../../server/serve/screen/xterm.ts";
import { cellsOf, phone, useBrowser } from "../support/browser.ts";
import { relay } from "./relay.ts";
import { useScene } from "./scene.ts";

// The comparison is with the server's own screen, and not with another snapshot of it.
const server = vi.hoisted(() => ({}) as { xterm: Xterm });
vi.mock(import("../../server/serve/screen/xterm.ts"), async (original) => {
  const actual = await original();
  const create = await actual.loadXterm();
  return { ...actual, loadXterm: async () => (size) => (server.xterm = create(size)) };
});

const scene = useScene(useBrowser());
const SEED = 3;
const CHECK_EVERY = 25;
/** Skips the pause before a retry, and says whether the page is connected. */
const HURRY = "window.icode?.connection.check(), window.icode?.connection.online";
/** Cells are compared, not pixels, and painting each change in four tabs would cost several times what the rest does. */
const PAINT_SELDOM = `window.requestAnimationFrame = (paint) => setTimeout(() => paint(performance.now()), 3000);
  window.cancelAnimationFrame = clearTimeout;`;

const mishap = fc.record({
  who: fc.nat(3),
  what: fc.constantFrom("reload", ...Array(7).fill("disconnect"), ...Array(7).fill("resize")),
  width: fc.integer({ min: 360, max: 760 }),
  height: fc.integer({ min: 260, max: 440 }),
});
/** Small changes that never repaint the screen, so that one lost or doubled byte would show for good. */
const stroke = fc
  .tuple(
    fc.constantFrom("\x1b[H", "\x1b[9;7H", "\x1b[4;30H", "\r\n", "\r\n", "", "", "\x1b[L", "\x1b[2P"),
    fc.constantFrom("0", "1", "3;4", "7", "38;5;208", "38;2;98;208;192", "48;2;31;42;53"),
    fc.constantFrom("word ", "你好", "✅", "│ ─┐", "é"),
  )
  .map(([move, style, text]) => `${move}\x1b[${style}m${text}`);

test("after 200 disconnects, resizes and reloads, all four roles show the server's screen, cell for cell", async () => {
  const { link, puppet, share, another, visitor } = await scene({ viewport: { width: 640, height: 400 } });
  puppet.show("session", "streaming");
  const guests = (["drive", "view", "suggest"] as const).map((role) => share(role));
  const mobile = await another({ ...phone, deviceScaleFactor: 1 });
  for (const { context } of [visitor, mobile]) await context.addInitScript(PAINT_SELDOM);
  const people = await Promise.all(
    [link, ...guests.map((guest) => guest.link)].map(async (address, index) => {
      const network = await relay(address);
      return { network, tab: await (index === 3 ? mobile : visitor).open(network.link) };
    }),
  );
  using _ = { [Symbol.dispose]: () => people.map(({ network }) => network[Symbol.dispose]()) };
  const strokes = fc.sample(stroke, { seed: SEED, numRuns: 997 });
  let drawn = 0;
  const draw = () => puppet.frame(strokes[drawn++ % strokes.length]);
  const mishaps = fc.sample(fc.noBias(mishap), { seed: SEED, numRuns: 200 });

  while (mishaps.length > 0) {
    const stream = setInterval(draw, 100);
    try {
      for (const { who, what, width, height } of mishaps.splice(0, CHECK_EVERY)) {
        const { tab, network } = people[who];
        // Each mishap meets a live socket, while the others may still be recovering from theirs.
        await expect.poll(() => tab.page.evaluate(HURRY)).toBe(true);
        draw();
        if (what === "reload") await tab.page.reload({ waitUntil: "commit" });
        else if (what === "disconnect") {
          network.cut();
          network.mend();
        } else {
          await tab.page.setViewportSize({ width, height });
          // The owner and the driver also ask for their size to be the terminal's.
          if (who < 2) await tab.page.evaluate("icode.connection.send({ type: 'hold' })");
        }
      }
    } finally {
      clearInterval(stream);
    }
    const last = `end ${drawn}`;
    puppet.frame(`\x1b[H\x1b[0m${last} `);
    for (const { tab } of people) {
      await tab.waitFor(last);
      const differences = async () => {
        const cells = await tab.cells();
        return cellsOf(server.xterm).flatMap((row, y) => (row === cells[y] ? [] : [row, cells[y]]));
      };
      await expect.poll(differences).toEqual([]);
    }
  }
}, 360_000);
