import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { fails, says } from "../model/index.ts";
import { keys } from "../support/terminal.ts";
import { click, ready } from "../tui/helpers.ts";

const FILE = "~/.icode/extras/buddy/buddy.json";

test("Buddy hatches, takes a name, remarks on turns unless muted, and asks a model only when petted", async () => {
  await using app = await ready({
    cols: 60,
    rows: 20,
    env: { ICODE_PET_MODEL: "tiny" },
    model: [says("First."), says("Purr \x1b[2Jpurr.\nMore."), fails(400), says("Second.")],
  });
  const run = (text: string, expected: string | RegExp) => {
    app.type(`${text}\r`);
    return app.screen.waitFor(expected);
  };
  const saved = async () => JSON.parse(await app.readFile(FILE));
  await run("/buddy pet", "only an egg");
  expect(existsSync(app.box.path("~/.icode/extras"))).toBe(false);
  expect(await run("/buddy", "Hatch your companion")).not.toContain("mute");
  await run("", /Level 1.*Curiosity.*Hello!/s);
  await run("/buddy hatch", "You already have");
  await run(`/buddy name ${"x".repeat(25)}`, "at most 24");
  await run("/buddy name 小 Bean", "小 Bean: 小 Bean. I like it!");
  await run("my secret plan", "小 Bean: Nicely done.");
  await run("/buddy pet", "小 Bean: Purr �[2Jpurr.");
  const request = await app.model.waitForRequest(2);
  expect([request.body.model, request.toolNames, request.raw.includes("secret plan")]).toEqual(["tiny", [], false]);
  await run("/buddy pet", "lost for words");
  await run("/buddy mute", "keep quiet");
  await run("again", /Second\..*Done/s);
  await expect.poll(saved).toMatchObject({ version: 1, name: "小 Bean", pets: 2, turns: 2, muted: true });
  expect(await run("/buddy info", "♥ 2 · muted")).not.toContain("小 Bean:");
  expect(app.model.requests).toHaveLength(4);

  app.box.writeFiles({ [FILE]: '{"version": 2}' });
  await run("/buddy hatch", "Upgrade icode");
  expect(await saved()).toEqual({ version: 2 });
});

test("two icodes share one Buddy in their sidebars, and lose none of each other's pats", async () => {
  await using first = await ready({ cols: 120, model: Array(40).fill(says("Hee.")) });
  await using second = await ready({ cols: 120, box: first.box });
  for (const app of [first, second]) click(app, "Buddy");
  await Promise.all([first, second].map((app) => app.screen.waitFor("There is an egg")));
  first.type(keys.tab + keys.enter);
  await first.screen.waitFor("♥ Pet");
  click(second, "Hatch");
  await second.screen.waitFor(/♥ Pet.*You already have/s);
  first.type(keys.enter.repeat(20));
  for (let pat = 0; pat < 20; pat++) click(second, "♥ Pet");
  const saved = async () => JSON.parse(await first.readFile(FILE));
  await expect.poll(saved).toMatchObject({ pets: 40, level: 3 });
  await first.screen.waitFor("╰ Hee.");
});
