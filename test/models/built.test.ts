import { expect, test } from "vitest";
import { calls, says } from "../model/index.ts";
import { apiKey, sandbox } from "../support/sandbox.ts";
import { apis } from "./support.ts";

const listModules = 'process.on("exit", () => console.error(process.moduleLoadList.join("\\n")));';

// The build gives the SDKs another Headers class, so this is the only place where they run as shipped.
test.each(apis)("%s: the built program runs a tool turn without Node's fetch, TLS or own HTTP", async (api) => {
  await using box = await sandbox({
    api,
    files: { "a.txt": "content", "~/list-modules.cjs": listModules },
    profile: { http_headers: { "User-Agent": "mine" } },
    model: [calls("read_file", { path: "a.txt" }), says("Read.")],
    env: { OPENAI_CUSTOM_HEADERS: "X-Custom: leak", ANTHROPIC_CUSTOM_HEADERS: "X-Custom: leak" },
  });
  const env = { NODE_OPTIONS: `--require ${box.path("~/list-modules.cjs")}` };
  const { code, stdout, stderr } = await box.run(["run", "read a.txt"], { env });
  expect({ code, stdout }).toEqual({ code: 0, stdout: "Read.\n" });
  const headers = box.model.requests[1]?.headers;
  expect(headers).toMatchObject({
    authorization: `Bearer ${apiKey}`,
    "content-type": "application/json",
    "user-agent": "mine",
  });
  expect(headers).not.toHaveProperty("x-custom");
  expect(stderr).toMatch(/^NativeModule net$/m);
  expect(stderr).not.toMatch(/^NativeModule (internal\/deps\/undici\/undici|tls|http|http2)$/m);
});

test("a broken profile stops the run, though a key in the environment offers another service", async () => {
  await using box = await sandbox({ profile: { stream: "maybe" }, model: says("Wrong service.") });
  const env = { OPENAI_API_KEY: apiKey, OPENAI_BASE_URL: `${box.model.url}/v1` };
  const { code, stderr } = await box.run(["run", "hi"], { env });
  expect(code).toBe(1);
  expect(stderr).toMatch(/is broken.*scripted\.yaml, line \d+: stream must be true or false/);
  expect(box.model.requests).toEqual([]);
});
