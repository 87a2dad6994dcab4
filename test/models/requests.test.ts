import { afterEach, describe, expect, test, vi } from "vitest";
import { fails, says } from "../model/index.ts";
import { apiKey } from "../support/sandbox.ts";
import { apis, beOwnAddress, connected } from "./support.ts";

afterEach(() => {
  vi.unstubAllEnvs();
  vi.useRealTimers();
});

describe.each(apis)("%s", (api) => {
  test("headers and options are merged in, with their placeholders filled and made secret", async () => {
    const profile = {
      api_key: "{{MY_KEY}}",
      max_output_tokens: 321,
      http_headers: { "X-Team": "t-{{ TEAM }}", "User-Agent": "mine", "X-Number": 7 },
      chat_options: '{"temperature": 0.2, "metadata": {"tags": ["{{!echo from-a-command}}"]}}',
    };
    await using box = await connected({
      api,
      profile,
      model: says("ok"),
      env: { MY_KEY: "key-$&-123\n", TEAM: "team-1234" },
    });
    await box.ask();
    const headers = {
      authorization: "Bearer key-$&-123",
      "x-team": "t-team-1234",
      "user-agent": "mine",
      "x-number": "7",
    };
    expect(box.model.requests[0]?.headers).toMatchObject(headers);
    expect(box.sent()).toMatchObject({ temperature: 0.2, metadata: { tags: ["from-a-command"] } });
    expect(box.sent().max_tokens ?? box.sent().max_output_tokens).toBe(321);
    expect(box.secrets.mask("key-$&-123 team-1234 from-a-command")).toBe("[secret] [secret] [secret]");
  });

  test("nothing from the environment reaches another address", async () => {
    const env: Record<string, string> = {};
    for (const prefix of ["OPENAI", "ANTHROPIC"]) {
      for (const name of ["API_KEY", "ADMIN_KEY", "AUTH_TOKEN", "ORG_ID", "PROJECT_ID"])
        env[`${prefix}_${name}`] = "leak";
      env[`${prefix}_CUSTOM_HEADERS`] = "X-Custom: leak\nbad name: leak";
      env[`${prefix}_LOG`] = "debug";
    }
    for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
    const printed = (["debug", "info", "warn"] as const).map((level) => vi.spyOn(console, level));
    await using box = await connected({ api, env, profile: { api_key: "" }, model: [fails(401)] });
    expect((await box.failure()).message).toContain("none was sent");
    expect(JSON.stringify(box.model.requests[0]?.headers)).not.toMatch(/leak|authorization|api-key/);
    for (const print of printed) expect(print).not.toHaveBeenCalled();
  });

  test("a query in the address is kept", async () => {
    await using box = await connected({ api, model: says("ok") });
    const text = await box.readFile("~/.icode/models/scripted.yaml");
    box.writeFiles({ "~/.icode/models/scripted.yaml": text.replace(/base_url: .*/, "$&/?api-version=1") });
    await box.ask();
    expect(box.model.requests[0]?.path).toMatch(/^\/v1\/[a-z/]+\?api-version=1$/);
  });
});

test.each([
  ["ANTHROPIC", "", "anthropic"],
  ["OPENAI", "/v1/", "chat_completions"],
])("%s_API_KEY and its address are enough", async (prefix, path, api) => {
  await using box = await connected({ model: false, env: { [`${prefix}_API_KEY`]: apiKey } });
  box.env[`${prefix}_BASE_URL`] = box.model.url + path;
  box.model.play([says("ok"), fails(401)]);
  await box.ask();
  expect(box.model.requests).toMatchObject([{ api, headers: { authorization: `Bearer ${apiKey}` } }]);
  expect(box.model.requests[0]?.headers["x-api-key"]).toBe(api === "anthropic" ? apiKey : undefined);
  expect(box.model.requests[0]?.raw).not.toMatch(/cache|max_completion_tokens/);
  expect((await box.failure()).message).toContain(`Check ${prefix}_API_KEY`);
});

test.each([
  ["anthropic", { cache_control: { type: "ephemeral" }, system: [{ cache_control: { type: "ephemeral" } }] }],
  ["responses", { prompt_cache_key: "session-1" }],
  ["chat_completions", { max_completion_tokens: 16000 }],
] as const)("%s at the provider's own address", async (api, fields) => {
  const env = { OPENAI_API_KEY: "openai", ANTHROPIC_API_KEY: "anthropic" };
  await using box = await connected({ api, env, profile: { api_key: "", base_url: "" }, model: says("ok") });
  beOwnAddress(box);
  await box.ask();
  expect(box.sent()).toMatchObject(fields);
  expect(box.model.requests[0]?.headers.authorization).toBe(`Bearer ${api === "anthropic" ? api : "openai"}`);
});

test("null takes an optional field out", async () => {
  const profile = { chat_options: { stream_options: null, max_tokens: null } };
  await using box = await connected({ profile, model: says("ok") });
  await box.ask();
  expect(Object.keys(box.sent())).toEqual(["model", "stream", "tools", "messages"]);
});

test.each([
  [{ api_key: "{{NOT_SET}}" }, "variable_unset", /NOT_SET is not set.*api_key/],
  [{ http_headers: { a: "{{NOT_SET}}" } }, "variable_unset", /NOT_SET.*http_headers/],
  [{ chat_options: { a: ["{{NOT_SET}}"] } }, "variable_unset", /NOT_SET.*chat_options/],
  [{ api_key: "{{!exit 1}}" }, "key_command_failed", /api_key.*failed/],
  [{ api_key: "{{!true}}" }, "key_command_failed", /printed nothing/],
  [{ api_key: "one\nx-injected: two" }, "bad_header", /api_key.*line break/],
])("with %j nothing is sent", async (profile, code, message) => {
  await using box = await connected({ profile });
  expect(await box.failure()).toMatchObject({ code, message: expect.stringMatching(message), transient: false });
  expect(box.model.requests).toEqual([]);
});

test("a command's key is kept until it is rejected, and then fetched once more", async () => {
  const profile = { api_key: "{{!printf x >> runs; cat runs}}" };
  await using box = await connected({ profile, model: [says("a"), fails(401), says("b"), fails(401), fails(401)] });
  expect([(await box.ask()).text, (await box.ask()).text, (await box.failure()).code]).toEqual([
    "a",
    "b",
    "auth_failed",
  ]);
  const keys = box.model.requests.map(({ headers }) => headers.authorization?.slice("Bearer ".length));
  expect(keys).toEqual(["x", "x", "xx", "xx", "xxx"]);
});

test("a command's key is shared by connections, and lasts as long as the setting says", async () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  const profile = { api_key: "{{!printf x >> runs; cat runs}}" };
  await using box = await connected({
    profile,
    model: says("ok"),
    settings: { "llm.credential_command.ttl_seconds": 60 },
  });
  for (const seconds of [0, 59, 2]) {
    vi.advanceTimersByTime(seconds * 1000);
    await box.connect();
    await box.ask();
  }
  expect(box.model.requests.map(({ headers }) => headers.authorization)).toEqual(["Bearer x", "Bearer x", "Bearer xx"]);
});

test("a gateway to OpenAI gets the output limit under the name that it asks for", async () => {
  await using box = await connected({ model: says("ok") });
  box.model.configure({ service: "openai" });
  await box.ask();
  await box.ask();
  expect(box.model.requests.map(({ body }) => body.max_completion_tokens)).toEqual([undefined, 16000, 16000]);
});

test("the raw capture has each request and answer, and no key", async () => {
  const profile = { http_headers: { "X-Pin": "1234" } };
  const model = [says("Captured."), fails(401, `Bad key ${apiKey}`)];
  await using box = await connected({ profile, model, settings: { "log.raw_http_capture": true } });
  expect((await box.ask()).text).toBe("Captured.");
  await box.failure();
  const text = await box.readFile("~/session/llm_raw_http.jsonl");
  expect(
    text
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    {
      version: 1,
      request: { body: box.model.requests[0]?.raw },
      response: { status: 200, body: expect.stringMatching(/Captured.*DONE/s) },
    },
    { response: { status: 401, body: expect.stringContaining("Bad key [secret]") } },
  ]);
  expect(text).not.toMatch(/sk-scripted|"1234"/);
});

test.each([
  "Invalid max_tokens value, the valid range of max_tokens is [1, 8192]",
  "max_tokens: 16000 > 8192, which is the maximum allowed number of output tokens",
  "max_tokens is too large: 16000. This model supports at most 8192 completion tokens",
])("an output limit that the service names is kept to: %s", async (said) => {
  await using box = await connected({ model: [fails(400, said), says("ok"), fails(400, said)] });
  await box.ask();
  await box.failure();
  expect(box.model.requests.map(({ maxOutputTokens }) => maxOutputTokens)).toEqual([16000, 8192, 8192]);
});
