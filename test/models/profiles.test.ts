import { readdirSync, statSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Secrets } from "../../server/base/secrets.ts";
import type { ModelDraft } from "../../server/config/model-draft.ts";
import { loadModelProfiles, pickModel, registerSecrets } from "../../server/config/model-profiles.ts";
import { saveModelDraft } from "../../server/config/model-saving.ts";
import { type Env, type Files, sandbox } from "../support/sandbox.ts";

async function withProfiles(files: Files, env: Env = {}) {
  const inHome = Object.entries(files).map(([name, text]) => [`~/.icode/models/${name}`, text]);
  const box = await sandbox({ model: false, files: Object.fromEntries(inHome), env });
  const loaded = loadModelProfiles(box.env);
  return Object.assign(box, loaded, { pick: (wanted?: string) => pickModel(loaded.profiles, wanted, loaded.skipped) });
}

const clean = "name: Local\nmodel_id: 3.10\nbase_url: http://localhost:1/v1\napi_key: '{{KEY}}'\nstream: false\n";
const draft: ModelDraft = { provider: "openai", apiStyle: "chat_completions", modelId: "a/b", baseUrl: "", apiKey: "" };

test.each([
  ["as is", clean],
  ["with a BOM, CRLF, blank lines and trailing spaces", `\ufeff${clean.replaceAll("\n", "  \r\n\r\n")}`],
  ["with CR alone", clean.replaceAll("\n", "\r")],
  ["in other letter case", clean.replace("name", "Name").replace("base_url", "BASE-URL").replace("false", "No")],
  ["with a bare placeholder", clean.replace("'{{KEY}}'", "{{KEY}} # mine")],
  ["with a version, blank keys and a final slash", `version: 1\nid:\nvision: ~\n${clean.replace("v1", "v1/")}`],
])("a profile loads %s", async (_, text) => {
  await using box = await withProfiles({ "local.YML": text, ".hidden.yaml": "[", "notes.txt": "[" });
  expect(box.warnings).toEqual([]);
  expect(box.profiles).toMatchObject([
    {
      ...{ id: "local", name: "Local", provider: "openai", apiStyle: "chat_completions", modelId: "3.10" },
      ...{ baseUrl: "http://localhost:1/v1", apiKey: "{{KEY}}", stream: false, vision: false, verifySsl: true },
      ...{ maxContextTokens: 128_000, maxOutputTokens: 16_000, connectTimeoutMs: 10_000, readTimeoutMs: 300_000 },
    },
  ]);
});

test.each([
  ["model_id: m", ": name is missing"],
  ["name: a\n\nprovider: acme", ", line 3: provider must be one of openai, anthropic"],
  ["name: a\nmax_context_tokens: 128k", ", line 2: max_context_tokens must be a whole number"],
  ["name: a\nhttp_read_timeout: 0", ", line 2: http_read_timeout must be a number of seconds"],
  ["name: a\nstream: maybe", ", line 2: stream must be true or false"],
  ["name: a\nbase_url: localhost:1", ", line 2: base_url must be a plain http"],
  ["name: a\nbase_url: http://localhost:1", ": model_id is missing"],
  ["name: a\nbase_ulr: x", ", line 2: base_ulr is not a key of a model profile. Write base_url"],
  ["name: a\nendpoint: http://localhost:1", ", line 2: endpoint is not a key of a model profile. Write base_url"],
  ["name: a\nprovder: anthropic", ", line 2: provder is not a key of a model profile. Write provider"],
  ["name: a\nprovider: anthropic\napi_style: responses", ", line 3: api_style is not offered"],
  ["name: a\nchat_options: '{\"a\": 1,}'", ", line 2: chat_options must be a YAML map"],
  ["name: a\nchat_options: {stream: false}", ", line 2: chat_options.stream cannot be set here"],
  [
    "name: a\nchat_options: {max_tokens: 9}",
    ", line 2: chat_options.max_tokens cannot be set here. Use the max_output_tokens",
  ],
  ["name: a\nchat_options: {extra_body: {messages: []}}", ", line 2: chat_options.messages cannot be set here"],
  ["name: a\nchat_options: {extra_body: {n: 2}}", ", line 2: chat_options.n must be 1"],
  ["name: a\nchat_options: {extra_body: high}", ", line 2: chat_options.extra_body must be a map"],
  [`name: a\nchat_options: {thinking: '{"a": "sk-private",}'}`, ", line 2: chat_options.thinking starts like JSON"],
  ["name: a\nchat_options: {extra_headers: {a b: c}}", ", line 2: chat_options.extra_headers must hold"],
  ["name: a\nthinking_block_binding: drop", ", line 2: thinking_block_binding must be one of"],
  ["name: a\nprovider: anthropic\npreset: kimi", ", line 3: preset takes the place of provider"],
  ["name: a\nchat_options: &x {a: *x}", ", line 2: chat_options cannot be read"],
  ["name: a\nhttp_headers: {a b: c}", ", line 2: http_headers has a name"],
  ["version: 2\nnames: a", ", line 1: version must be 1. If a newer icode wrote this file, update icode"],
  ["name: a\nname: b", ", line 2: name is set twice"],
  ["name: a\napi_key: sk-private: x", ", line 2: this is not valid YAML"],
  ["", ": it must hold lines"],
  [Buffer.from("name: caf\xe9", "latin1"), ": save it as UTF-8"],
  [`name: a\n${"#".repeat(1024 * 1024)}`, ": it is larger than the limit of 1 MiB"],
])("a bad file is skipped and named, case %#", async (text, reason) => {
  await using box = await withProfiles({ "bad.yaml": text, "good.yaml": clean });
  expect(box.profiles.map(({ id }) => id)).toEqual(["good"]);
  expect(box.warnings).toEqual([{ code: "bad_profile", message: expect.stringContaining(`bad.yaml${reason}`) }]);
  expect(box.warnings[0]?.message).not.toContain("sk-private");
});

test("an unknown key is reported, and the profile loads", async () => {
  await using box = await withProfiles({ "a.yaml": `${clean}notes: mine\n` });
  expect(box.profiles).toHaveLength(1);
  expect(box.warnings).toEqual([{ code: "unknown_key", message: expect.stringContaining("a.yaml, line 6: notes is") }]);
});

test("any file gives a profile or a warning, and never throws", async () => {
  await using box = await withProfiles({});
  const key = fc.constantFrom("name", "base_url", "chat_options", "http_headers", "version", "__proto__", "[a]", "");
  const value = fc.oneof(fc.string(), fc.json(), fc.constantFrom("*a", "&a [*a]", "!!binary x", "{{!a}}", "|\n x"));
  const property = fc.property(fc.array(fc.tuple(key, value), { maxLength: 4 }), (lines) => {
    box.writeFiles({ "~/.icode/models/a.yaml": lines.map((line) => line.join(": ")).join("\n") });
    const { profiles, skipped } = loadModelProfiles(box.env);
    expect(profiles.length + skipped.length).toBe(1);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("a profile is picked by id or name, and no other stands in for a broken one", async () => {
  const files = { "a.yaml": "name: First\nstream: 7", "b.yaml": clean, "c.yaml": "name: Twin", "d.yaml": "name: twin" };
  await using box = await withProfiles({ ...files, "openai.yaml": "[" }, { OPENAI_API_KEY: "key" });
  expect([box.pick("B")?.id, box.pick("local")?.id]).toEqual(["b", "b"]);
  for (const wanted of [undefined, "a", "first"]) expect(() => box.pick(wanted)).toThrow(/is broken.*a\.yaml, line 2/);
  expect(() => box.pick("openai")).toThrow(/is broken.*openai\.yaml/);
  expect(() => box.pick("twin")).toThrow("Use an id: c, d");
  expect(() => box.pick("nope")).toThrow("Use one of: b, c, d");
});

test("keys in the environment give profiles, Anthropic's first, with the catalogue's limits", async () => {
  await using box = await withProfiles({}, { OPENAI_API_KEY: "a", ANTHROPIC_API_KEY: "b" });
  expect(box.profiles).toMatchObject([
    { id: "anthropic", apiStyle: "messages", maxContextTokens: 1_000_000, vision: true },
    { id: "openai", apiStyle: "responses", maxContextTokens: 272_000, maxOutputTokens: 128_000 },
  ]);
});

test("a key whose address is malformed goes nowhere", async () => {
  await using box = await withProfiles({}, { OPENAI_API_KEY: "a", OPENAI_BASE_URL: "gateway.test" });
  expect(() => box.pick()).toThrow("OPENAI_BASE_URL: it must be");
});

test.each([
  ["", "{{OPENAI_API_KEY}}"],
  ["https://API.openai.com/v1/", "{{OPENAI_API_KEY}}"],
  ["https://gateway.test/v1", "{{OPENAI_API_KEY}}"],
  ["http://api.openai.com/v1", ""],
  ["https://api.openai.com.evil.test/v1", ""],
  ["https://gateway.test/other", ""],
])("a blank key at %j becomes %j", async (url, apiKey) => {
  const env = { OPENAI_API_KEY: "key", OPENAI_BASE_URL: "https://gateway.test/v1/" };
  await using box = await withProfiles({ "a.yaml": `name: a\nmodel_id: m\nbase_url: ${url}` }, env);
  expect(box.pick()?.apiKey).toBe(apiKey);
});

test.each([
  ["preset: Kimi", "https://api.moonshot.ai/v1", "{{MOONSHOT_API_KEY}}", true],
  ["preset: kimi\nbase_url: https://gateway.test", "https://gateway.test", "", true],
  ["base_url: https://api.moonshot.cn/v1", "https://api.moonshot.cn/v1", "", true],
  ["preset: ollama", "http://localhost:11434/v1", "", false],
])(
  "a preset gives its address and quirks, and its key only at that address: %j",
  async (lines, baseUrl, apiKey, needsReasoning) => {
    await using box = await withProfiles({ "a.yaml": `name: a\nmodel_id: m\n${lines}` }, { OPENAI_API_KEY: "key" });
    expect(box.pick()).toMatchObject({ baseUrl, apiKey, quirks: { needsReasoning } });
  },
);

test("every key becomes a secret before any request", async () => {
  const text =
    "name: a\napi_key: written-key\nhttp_headers: {Authorization: Bearer header-key, X-Title: my-project, X-A: '{{MINE}}'}";
  await using box = await withProfiles({ "a.yaml": text }, { DEEPSEEK_API_KEY: "provider-key", MINE: "variable-key" });
  const secrets = new Secrets();
  registerSecrets(box.profiles, box.env, secrets);
  const masked = secrets.mask("written-key header-key provider-key variable-key my-project");
  expect(masked).toBe(`${"[secret] ".repeat(4)}my-project`);
});

test("saving writes a private file without defaults, beside any that has its name", async () => {
  await using box = await withProfiles({ "a-b.yaml": "[" });
  const saved = [1, 2].map(() => saveModelDraft(box.env, { ...draft, apiKey: " 0123 " }));
  expect(await box.readFile("~/.icode/models/a-b.yaml")).toBe("[");
  expect(await box.readFile("~/.icode/models/a-b-2.yaml")).toBe(
    'version: 1\nname: a/b (2)\nmodel_id: a/b\napi_key: "0123"\n',
  );
  expect(statSync(box.path("~/.icode/models/a-b-3.yaml")).mode & 0o777).toBe(0o600);
  expect(loadModelProfiles(box.env).profiles).toEqual(saved);
});

test("a draft that would not load is not saved", async () => {
  await using box = await withProfiles({ "a.yaml": clean });
  expect(() => saveModelDraft(box.env, { ...draft, baseUrl: "localhost" })).toThrow("base_url must be");
  expect(readdirSync(box.path("~/.icode/models"))).toEqual(["a.yaml"]);
});
