import { expect, test } from "vitest";
import { calls, says } from "../model/index.ts";
import { startServer } from "../support/server.ts";
import { keys } from "../support/terminal.ts";
import { attach } from "../support/viewer.ts";

test("the owner accepts, edits and dismisses suggestions, and keys in flight do none of it", async () => {
  await using server = await startServer({ model: says("Noted.") });
  const owner = await server.attach();
  await owner.screen.waitFor("Scripted");
  const guest = await attach((await server.share("suggest")).link);
  guest.send({ type: "name", name: "Visitor" });
  await owner.screen.waitFor(/1 guest · Visitor suggesting/);
  for (const [id, text] of ["/exit", "add a test", "never mind"].entries()) guest.send({ type: "compose", id, text });
  await owner.screen.waitFor(/Visitor suggests.*\/exit/s);

  owner.type("\r\rx");
  await owner.screen.waitFor(/Visitor suggests.*\/exit.*❯ x/s);
  owner.type(`${keys.backspace}\t\r`);
  await owner.screen.waitFor(/Visitor: \/exit.*Noted.*Visitor suggests.*add a test.*Done/s);
  owner.type(`\t${keys.down}\r, please\r`);
  await owner.screen.waitFor(/Visitor: add a test, please.*never mind/s);
  owner.type(`\t${keys.up}\r`);
  await guest.next("suggestion", ({ id }) => id === 2);
  expect(guest.all("suggestion").map(({ outcome }) => outcome)).toEqual(["accepted", "edited", "dismissed"]);
  expect((await server.box.model.waitForRequest(2)).userTexts).toEqual([
    "[From Visitor, a guest]\n/exit",
    "[From Visitor, a guest]\nadd a test, please",
  ]);
});

test("a phone composes, runs commands and approves; a watcher sees neither history nor another session", async () => {
  const history = `${JSON.stringify({ version: 1, text: "an older prompt" })}\n`;
  const model = [calls("bash", { command: "touch made" }), says("Made it."), says("Elsewhere.")];
  await using server = await startServer({ model, files: { "~/.icode/prompt_history.jsonl": history } });
  const owner = await server.attach();
  await owner.screen.waitFor("Scripted");
  const watcher = await attach((await server.share("view")).link);
  await watcher.screen.waitFor("1 guest");

  owner.type(keys.up);
  await owner.screen.waitFor("an older prompt");
  await watcher.next("hidden");
  owner.type(`${keys.down}x`);
  await watcher.screen.waitFor("❯ x");
  owner.type(`${keys.backspace}$`);
  await owner.screen.waitFor("scripted-model");
  await watcher.sync();
  expect(watcher.all("hidden")).toHaveLength(2);
  owner.type(`${keys.backspace}half a thought`);
  await watcher.screen.waitFor("half a thought");

  owner.send({ type: "compose", id: 1, text: "/nonsense" });
  expect((await owner.next("receipt")).problem).toContain("Unknown command");
  owner.send({ type: "compose", id: 2, text: "make it" });
  const { approval } = await owner.next("approval", (message) => message.approval !== undefined);
  expect(approval).toMatchObject({ question: "Run this command?", subject: "touch made" });
  owner.send({ type: "answer", approvalId: approval.id, approved: true });
  await watcher.screen.waitFor(/Made it\..*Done.*half a thought/s);

  owner.send({ type: "compose", id: 3, text: "/new" });
  owner.send({ type: "compose", id: 4, text: "a private matter" });
  await owner.screen.waitFor("Elsewhere.");
  await watcher.next("hidden");
  await watcher.sync();
  expect(watcher.screen.text()).not.toMatch(/older prompt|private matter|Elsewhere/);
});
