import { once } from "node:events";
import { Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { onread } from "../../server/models/gulps.ts";
import { says } from "../model/index.ts";
import { listen, pointAt, selfSigned } from "./relays.ts";
import { connected } from "./support.ts";

const words = Array.from({ length: 150 }, (_, index) => `${index}字 `);

test.each(["ends", "is reset", "is closed", "ends over TLS"])(
  "a fast reply that %s loses nothing, and the next request is answered",
  async (how) => {
    await using box = await connected({
      model: [
        async (reply) => {
          for (const word of words) {
            await sleep(1);
            reply.text(word);
          }
          await new Promise(setImmediate);
          if (how === "is reset") reply.response.socket?.resetAndDestroy();
          if (how === "is closed") reply.response.socket?.destroy();
        },
        says("Next."),
      ],
    });
    if (how === "ends over TLS") pointAt(box, `https://${await listen(box, selfSigned(box))}`, { verify_ssl: false });
    if (how.startsWith("ends")) await box.ask();
    else expect(await box.failure()).toMatchObject({ code: "connection_lost" });
    expect(box.shown("text")).toBe(words.join(""));
    expect(await box.ask()).toMatchObject({ text: "Next." });
  },
);

test("a fast reply that stalls is shown up to there", async () => {
  const stop = new AbortController();
  await using box = await connected({
    model: async (reply) => {
      for (const word of words) reply.text(await sleep(1, word));
      await once(stop.signal, "abort");
    },
  });
  const onDelta = () => box.shown("text") === words.join("") && stop.abort(new Error("All shown."));
  await expect(box.ask(undefined, { signal: stop.signal, onDelta })).rejects.toThrow("All shown.");
});

test.runIf(process.platform === "linux")("a connection that falls idle is read at once, so a hang-up is seen", () => {
  const socket = new Socket();
  const readOn = vi.spyOn(socket, "_read").mockImplementation(() => {});
  for (let isReading = true; isReading; ) isReading = onread.callback.call(socket, 1, Buffer.from("x"));
  expect(readOn).not.toHaveBeenCalled();
  socket.unref();
  expect(readOn).toHaveBeenCalledOnce();
  socket.destroy();
});
