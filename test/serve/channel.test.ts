import { statSync } from "node:fs";
import { dirname } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { MASK, Secrets } from "../../server/base/secrets.ts";
import { type Down, joinChannel, type Up } from "../../server/channel/client.ts";
import { listenForTui } from "../../server/channel/listener.ts";

afterEach(() => vi.unstubAllEnvs());

test.each([
  ["the usual temporary folder", undefined],
  ["one too deep for a socket", `/${"deep/".repeat(30)}`],
])("with %s, messages go both ways and the address is kept from children", async (_, folder) => {
  vi.stubEnv("TMPDIR", folder);
  const [up, down, secrets] = [vi.fn(), vi.fn(), new Secrets()];
  const greeting: Down = { type: "greeting", desk: "/desk", scopeKey: "key", secrets: ["a long secret"] };
  const listener = await listenForTui(() => greeting, up);
  expect(statSync(dirname(listener.address)).mode & 0o777).toBe(0o700);
  const early: Down = { type: "presence", people: [] };
  expect(listener.send(early)).toBe(true);
  vi.stubEnv("ICODE_CHANNEL", listener.address);
  const lost = vi.fn();
  const channel = joinChannel(secrets, lost);
  expect(process.env.ICODE_CHANNEL).toBeUndefined();
  expect(await channel?.greeting).toEqual(greeting);
  expect(secrets.mask("a long secret")).toBe(MASK);
  channel?.listen(down);
  const copy: Up = { type: "copy", text: "漢\n\u2028".repeat(100_000) };
  channel?.send(copy);
  await expect.poll(() => [up.mock.calls, down.mock.calls]).toEqual([[[copy]], [[early]]]);
  expect(lost).not.toHaveBeenCalled();
  listener.close();
  await expect.poll(() => lost.mock.calls.length).toBe(1);
});

test("outside a server there is no channel", () => {
  vi.stubEnv("ICODE_CHANNEL", undefined);
  expect(joinChannel(new Secrets(), vi.fn())).toBeUndefined();
});
