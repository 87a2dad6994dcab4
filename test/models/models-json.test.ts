import { expect, test } from "vitest";
import { loadModelProfiles, pickModel } from "../../server/config/model-profiles.ts";
import { setContextWindow } from "../../server/config/model-saving.ts";
import { fails, says } from "../model/index.ts";
import { type Env, type Files, sandbox } from "../support/sandbox.ts";
import { connected } from "./support.ts";

const JSON_FILE = "~/.icode/models.json";
const api = "openai-compatible";
const local = { api, baseUrl: "http://localhost:1/v1", apiKey: "ollama", models: [{ id: "a:8b", name: "A" }] };
const gateway = "https://gateway.test";
const asFile = (providers: object) => JSON.stringify({ providers }, null, 2);

async function withJson(providers: object | string, env: Env = {}, files: Files = {}) {
  const text = typeof providers === "string" ? providers : asFile(providers);
  const box = await sandbox({ model: false, env, files: { [JSON_FILE]: text, ...files } });
  return Object.assign(box, loadModelProfiles(box.env));
}

test("each model of each provider is a profile, with its service's quirks", async () => {
  await using box = await withJson({
    google: {
      api,
      baseUrl: "https://generativelanguage.googleapis.com/v1beta/openai/",
      apiKey: "GEMINI_API_KEY",
      models: [{ id: "gemini-3.5-flash", name: "Flash" }],
    },
    ollama: {
      ...local,
      contextWindow: 32768,
      models: [...local.models, { id: "b", contextWindow: 4096, vision: true }],
    },
    deepseek: {
      api,
      baseUrl: "https://api.deepseek.com/v1",
      apiKey: "!op read op://a/b",
      models: [{ id: "deepseek-chat" }],
    },
  });
  expect(box.warnings).toEqual([]);
  expect(box.profiles).toMatchObject([
    {
      id: "google/gemini-3.5-flash",
      name: "Flash",
      apiKey: "{{GEMINI_API_KEY}}",
      maxContextTokens: 1_048_576,
      quirks: { standInSignature: expect.any(String) },
    },
    { id: "ollama/a:8b", modelId: "a:8b", apiKey: "ollama", maxContextTokens: 32768, apiStyle: "chat_completions" },
    { name: "b", maxContextTokens: 4096, vision: true },
    { keyCommand: "op read op://a/b", maxContextTokens: 128_000, quirks: { needsReasoning: true } },
  ]);
  for (const wanted of ["ollama/a:8b", "a", "a:8b"]) expect(pickModel(box.profiles, wanted)?.id).toBe("ollama/a:8b");
  expect(loadModelProfiles(box.env, undefined, 9000).profiles[3]?.maxContextTokens).toBe(9000);
});

test.each([
  ["MY_KEY", "from-env"],
  ["$MY_KEY", "from-env"],
  ["{{MY_KEY}}", "from-env"],
  ["lower", "from-lower"],
  ["!echo '{{.a}}{b:{c}}'", "{{.a}}{b:{c}}"],
  ["AIzaSyA_b1", "AIzaSyA_b1"],
  ["EMPTY", "EMPTY"],
  ["A1B2C3D4E5F6A7B8C9D0", "A1B2C3D4E5F6A7B8C9D0"],
  ["UNSET", undefined],
  ["my_api_key", undefined],
])("the key %s is sent as %s", async (apiKey, sent) => {
  await using box = await connected({
    model: false,
    env: { MY_KEY: "from-env", lower: "from-lower", OPENAI_API_KEY: "leak" },
  });
  box.writeFiles({ [JSON_FILE]: asFile({ mine: { ...local, apiKey, baseUrl: `${box.model.url}/v1` } }) });
  box.model.play(fails(401));
  const { message } = await box.failure();
  expect(box.model.requests[0]?.headers.authorization).toBe(sent && `Bearer ${sent}`);
  expect(message).toMatch(sent ? /Check (MY_KEY|lower|apiKey in .*models\.json)/ : `${apiKey} is not set`);
});

test("an override moves a built-in provider, with its key and its profiles, but not a profile with an address", async () => {
  const files = {
    "~/.icode/models/a.yaml": "name: a\nmodel_id: gpt-4o",
    "~/.icode/models/b.yaml": "name: b\nmodel_id: m\nbase_url: http://localhost:1",
  };
  const overrides = { claude: { baseUrl: `${gateway}/anthropic` }, openai: { baseUrl: `${gateway}/openai` } };
  await using box = await withJson(overrides, { OPENAI_API_KEY: "key" }, files);
  expect(box.profiles).toMatchObject([
    { id: "a", baseUrl: `${gateway}/openai`, apiKey: "{{OPENAI_API_KEY}}" },
    { id: "b", baseUrl: "http://localhost:1", apiKey: "" },
    { id: "openai", baseUrl: `${gateway}/openai`, apiKey: "{{OPENAI_API_KEY}}", modelId: "gpt-5.6-sol" },
    { id: "anthropic", baseUrl: `${gateway}/anthropic`, apiKey: "", apiStyle: "messages" },
  ]);
});

test("an override with its own key is enough to start", async () => {
  await using box = await connected({ model: false });
  box.writeFiles({ [JSON_FILE]: asFile({ anthropic: { baseUrl: box.model.url, apiKey: "!echo fetched" } }) });
  box.model.play([says("ok")]);
  await box.ask();
  expect(box.model.requests).toMatchObject([{ api: "anthropic", headers: { "x-api-key": "fetched" } }]);
});

test.each([
  [`{"providers": {\n"openai": {"baseUrl": "${gateway}",}}}`, ", line 2: this is not valid JSON"],
  [`{"openai": {"baseUrl": "${gateway}"}}`, ': it must hold {"providers"'],
  ['{"version": 2, "providers": {}}', ": version must be 1"],
  [{ openai: { baseUrl: "gateway.test" } }, ": providers.openai.baseUrl must be"],
  [{ openai: { endpoint: gateway } }, ": endpoint in providers.openai is not known. Write baseUrl"],
])("a broken override sends nothing past the gateway, case %#", async (providers, reason) => {
  await using box = await withJson(providers, { OPENAI_API_KEY: "key" }, { "~/.icode/models/a.yaml": "name: a" });
  expect(box.profiles).toEqual([]);
  expect(() => pickModel(box.profiles, undefined, box.skipped)).toThrow(`models.json${reason}`);
});

test.each([
  [{ api: "soap" }, 'api must be "openai-compatible"'],
  [{ baseUrl: null }, "baseUrl must be"],
  [{ models: [] }, "models must be a list"],
  [{ models: [{ name: "A" }] }, "models[0] needs an id"],
  [{ contextWindow: "32k" }, "contextWindow must be a whole number"],
])("a provider with %j is skipped, and the others load", async (change, reason) => {
  await using box = await withJson({ bad: { ...local, ...change }, good: local });
  expect(box.profiles.map(({ id }) => id)).toEqual(["good/a:8b"]);
  expect(box.warnings).toEqual([{ code: "bad_profile", message: expect.stringContaining(`providers.bad.${reason}`) }]);
  for (const wanted of [undefined, "bad/a:8b"])
    expect(() => pickModel(box.profiles, wanted, box.skipped)).toThrow("is broken");
});

test("the file reads the same with a BOM, CRLF, other letter case and stray spaces", async () => {
  const text = asFile({ good: local }).replace("baseUrl", "BASE_URL").replace("/v1", "/v1/ ").replaceAll("\n", "\r\n");
  await using box = await withJson(`\ufeff${text}`);
  expect([box.warnings, box.profiles]).toMatchObject([[], [{ baseUrl: local.baseUrl }]]);
});

test("on a reload, a file that has broken keeps its last good version until it is mended or removed", async () => {
  await using box = await withJson({ good: local }, {}, { "~/.icode/models/a.yaml": "name: a" });
  let loaded = loadModelProfiles(box.env);
  for (const broken of ["{", asFile({ good: { ...local, models: 7 } })]) {
    box.writeFiles({ [JSON_FILE]: broken, "~/.icode/models/a.yaml": "name: [" });
    loaded = loadModelProfiles(box.env, loaded);
    expect([loaded.profiles, loaded.skipped]).toEqual([box.profiles, []]);
    expect(loaded.warnings.map(({ message }) => message.endsWith("Its last good version is still in use."))).toEqual([
      true,
      true,
    ]);
  }
  box.writeFiles({ [JSON_FILE]: "", "~/.icode/models/a.yaml": "name: mended" });
  expect(loadModelProfiles(box.env, loaded).profiles).toMatchObject([{ name: "mended" }]);
});

test("a smaller window is saved where each profile is written down, and nothing else changes", async () => {
  const files = {
    "~/.icode/models/a.yaml": "# mine\r\nname: a\r\napi_key: 0123\r\nMax-Context-Tokens: 9000 # was\r\nnotes: x",
    "~/.icode/models/b.yaml": "name: b",
  };
  const env = { ANTHROPIC_API_KEY: "key", ANTHROPIC_BASE_URL: gateway };
  await using box = await withJson({ good: local }, env, files);
  expect(box.profiles).toHaveLength(4);
  for (const profile of box.profiles) {
    expect(setContextWindow(box.env, profile, 4096)).toEqual({
      ...profile,
      maxContextTokens: 4096,
      path: profile.path ?? expect.any(String),
    });
  }
  expect(await box.readFile("~/.icode/models/a.yaml")).toBe(
    `${files["~/.icode/models/a.yaml"].replace("9000", "4096")}\r\n`,
  );
});
