import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { says } from "../model/index.ts";
import { connected } from "./support.ts";

const words = Array.from({ length: 150 }, (_, index) => `${index}字 `);

test.each(["ends", "is reset"])("a fast reply that %s loses nothing, and the next request is answered", async (how) => {
  await using box = await connected({
    model: [
      async (reply) => {
        for (const word of words) {
          await sleep(1);
          reply.text(word);
        }
        await new Promise(setImmediate);
        if (how === "is reset") reply.response.socket?.resetAndDestroy();
      },
      says("Next."),
    ],
  });
  if (how === "ends") await box.ask();
  else expect(await box.failure()).toMatchObject({ code: "connection_lost" });
  expect(box.shown("text")).toBe(words.join(""));
  expect(await box.ask()).toMatchObject({ text: "Next." });
});
