import fc from "fast-check";
import { expect, test } from "vitest";
import { Secrets } from "../../server/base/secrets.ts";

test("however output is split, masking the stream equals masking the whole", () => {
  const [key, token] = ["sk-sk-12345678", "token-abcdefgh"];
  const secrets = new Secrets();
  secrets.add(key);
  secrets.add(token);
  const text = fc.array(fc.constantFrom(key, token, "sk-", "token-abc", "8", "\n", "é")).map((parts) => parts.join(""));
  fc.assert(
    fc.property(text, fc.integer({ min: 1, max: 20 }), (whole, size) => {
      const stream = secrets.maskStream();
      const pieces = whole.match(new RegExp(`[^]{1,${size}}`, "g")) ?? [];
      const masked = pieces.map(stream.push).join("") + stream.end();
      expect(masked).toBe(whole.replaceAll(key, "[secret]").replaceAll(token, "[secret]"));
    }),
    { seed: 1 },
  );
});
