import fc from "fast-check";
import { expect, test } from "vitest";
import { SCOPE_OSC } from "../../server/channel/messages.ts";
import { loadXterm } from "../../server/serve/screen/xterm.ts";
import { View } from "../../server/serve/terminals/view.ts";
import type { Viewer } from "../../server/serve/viewers/viewer.ts";
import { attach } from "../support/viewer.ts";
import { rig } from "./rig.ts";

const createXterm = await loadXterm();
// In the property, everything that a guest must not see is written with this letter, and nothing else is.
const SECRET = "ж";
const mark = (scope: string, key = "key") => `\x1b]${SCOPE_OSC};${key};${scope}\x07`;
const frame = (text: string) => `\x1b[?2026h${text}\x1b[?2026l`;
const secrets = SECRET.repeat(200);
// Like the TUI, it overwrites every cell, and never erases.
const fill = (letter: string, cols: number) =>
  frame([1, 2, 3, 4, 5].map((row) => `\x1b[${row}H${letter.repeat(cols)}`).join(""));

const acts = {
  shared: (cols: number) => `${mark("")}\x1b[?47h${fill("o", cols)}${mark("shared")}`,
  other: (cols: number) => `${mark("")}\x1b[?47h${fill(SECRET, cols)}${mark("other")}`,
  dialog: (cols: number) => `${mark("")}${fill(SECRET, cols)}`,
  forged: (cols: number) => `${mark("")}${fill(SECRET, cols)}${mark("shared", "guess")}`,
  warning: () => `\x1b[31m${secrets}\r\n\x1b]8;;https://${SECRET}.test\x07${SECRET}`,
  title: () => `\x1b]2;${SECRET}\x07\x1b]52;c;0LY=\x07`,
  leave: () => `\x1b[?1049l${secrets}\r\n${frame(SECRET)}`,
  leaveInFrame: () => frame(`\x1b[?25;1049l${SECRET}`),
  reset: () => `\x1bc${frame(SECRET)}`,
  markOnNormalScreen: () => `\x1b[?47l${mark("shared")}${frame(SECRET)}`,
  unsettled: () => frame("\x1b[?2026h"),
};

test("for any output, however it is split, a guest is sent nothing but the shared session, and all of that", () => {
  const step = fc.oneof(
    { weight: 4, arbitrary: fc.constantFrom(...Object.values(acts)) },
    { weight: 2, arbitrary: fc.constant(acts.shared) },
    { weight: 2, arbitrary: fc.integer({ min: 20, max: 40 }) },
  );
  const cuts = fc.array(fc.integer({ min: 1, max: 300 }), { minLength: 1 });
  const property = fc.property(fc.array(step, { maxLength: 12, size: "max" }), cuts, (steps, lengths) => {
    let received = "";
    let visible = false;
    const guest = {
      sessionId: "shared",
      show(output: Buffer) {
        received += output;
      },
      refresh() {
        const snapshot = view.snapshotFor(guest);
        visible = Boolean(snapshot);
        received += snapshot?.output ?? "";
      },
    } as Viewer;
    const view = new View({ createXterm, viewers: () => [guest], isConfined: () => true, answer() {}, copy() {} });
    view.clear({ cols: 30, rows: 5 }, "key");
    let [output, cut] = ["", 0];
    const play = () => {
      while (output) {
        const length = Number(lengths[cut++ % lengths.length]);
        view.screen.write(output.slice(0, length));
        output = output.slice(length);
        // As for a guest who arrives just now.
        received += view.snapshotFor(guest)?.output ?? "";
      }
    };
    for (const next of [...steps, acts.shared]) {
      if (typeof next === "number") {
        play();
        view.resize({ cols: next, rows: 5 });
      } else output += next(view.screen.size.cols);
    }
    output += frame("\x1b[Hthe end");
    play();
    expect(/.{0,40}(ж|key)/s.exec(received)?.[0]).toBeUndefined();
    expect([visible, received.includes("the end")]).toEqual([true, true]);
  });
  fc.assert(property, { seed: 20_270_102, numRuns: Number(process.env.ICODE_TEST_RUNS ?? 150) });
});

test("viewers and suggesters follow their session through private screens, other sessions and crashes", async () => {
  await using server = await rig();
  const { puppet } = server;
  const owner = await server.attach();
  puppet.do({ print: `SECRET scrollback${"\r\n".repeat(40)}SECRET normal screen` });
  puppet.show("s1", "shared work", "Shared title");
  await owner.screen.waitFor("shared work");
  const { link } = server.share("view");
  const [viewer, suggester, driver] = [await attach(link), await server.guest("suggest"), await server.guest("drive")];
  expect(viewer.screen.text()).toContain("shared work");
  await viewer.screen.waitFor("shared work");

  puppet.show("", "SECRET session list");
  await viewer.next("hidden");
  puppet.show("s2", "SECRET other work", "SECRET title");
  await driver.screen.waitFor("SECRET other work");
  await owner.next("status", ({ title }) => title === "SECRET title");
  owner.send({ type: "resize", size: { cols: 70, rows: 20 } });
  const late = await attach(link);
  expect(late.messages.slice(0, 4).map(({ type }) => type)).toEqual(["welcome", "theme", "hidden", "presence"]);
  expect(await suggester.compose("for the wrong session")).toContain("is not open");

  puppet.show("s1", "shared again", "Shared title");
  await late.screen.waitFor("shared again");
  expect(late.screen.xterm.cols).toBe(70);
  for (let run = 1; run <= 5; run++) {
    await puppet.until(({ runs }) => runs.length === run);
    puppet.show("s1", `run ${run}`);
    await viewer.screen.waitFor(`run ${run}`);
    puppet.do({ print: "SECRET heap dump\x1b[?1049lSECRET farewell", exit: 1 });
  }
  expect((await owner.next("exited")).problem).toContain("SECRET heap dump");
  for (const guest of [viewer, suggester, late, await attach(link)]) {
    await guest.sync();
    expect(guest.all("exited")).toMatchObject([{ problem: expect.stringContaining("owner") }]);
    expect(String(Buffer.concat(guest.frames))).not.toContain("SECRET");
  }
  expect(puppet.all("suggest")).toEqual([]);
});
