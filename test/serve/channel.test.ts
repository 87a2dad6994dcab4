import { statSync } from "node:fs";
import { dirname } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { joinChannel, type Up } from "../../server/channel/client.ts";
import { listenForTui } from "../../server/channel/listener.ts";

afterEach(() => vi.unstubAllEnvs());

test.each([
  ["the usual temporary folder", undefined],
  ["one too deep for a socket", `/${"deep/".repeat(30)}`],
])("with %s, messages go both ways and the address is kept from children", async (_, folder) => {
  vi.stubEnv("TMPDIR", folder);
  const [up, down] = [vi.fn(), vi.fn()];
  const listener = await listenForTui([{ type: "mask", values: ["secret"] }], up);
  expect(statSync(dirname(listener.address)).mode & 0o777).toBe(0o700);
  vi.stubEnv("ICODE_CHANNEL", listener.address);
  const channel = joinChannel(down);
  expect(process.env.ICODE_CHANNEL).toBeUndefined();
  const copy: Up = { type: "copy", text: "漢\n\u2028".repeat(100_000) };
  channel?.send(copy);
  await expect
    .poll(() => [up.mock.calls, down.mock.calls], { timeout: 30_000 })
    .toEqual([[[copy]], [[{ type: "mask", values: ["secret"] }]]]);
  channel?.close();
  listener.close();
});

test("outside a server there is no channel", () => {
  vi.stubEnv("ICODE_CHANNEL", undefined);
  expect(joinChannel(() => {})).toBeUndefined();
});
