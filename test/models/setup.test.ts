import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, test } from "vitest";
import { Secrets } from "../../server/base/secrets.ts";
import type { ModelDraft } from "../../server/config/model-draft.ts";
import { previewDraft } from "../../server/config/model-saving.ts";
import { listModels } from "../../server/models/listing.ts";
import { says } from "../model/index.ts";
import { sandbox } from "../support/sandbox.ts";
import { keys } from "../support/terminal.ts";
import { ready } from "../tui/helpers.ts";

test("a preset lists its server's models, and the pick is saved with the served window", async () => {
  await using app = await ready({ model: false, env: { OPENROUTER_API_KEY: "sk-or-not-for-this-address" } });
  await app.screen.waitFor(/Kimi.*Qwen.*Gemini.*OpenRouter.*LiteLLM.*Ollama.*vLLM.*SGLang/s);
  // The address is replaced before anything is asked of it.
  app.type(`${keys.up.repeat(3)}\r${keys.ctrl("u")}${app.model.url}/v1\r`);
  await app.screen.waitFor(`${app.model.url}/v1`);
  expect(app.model.refusals).toEqual([]);
  app.type("\r");
  await app.screen.waitFor("has no model service at that path. Correct the form");

  const models = [
    { id: "llama" },
    { id: "qwen-small" },
    { id: "qwen-coder\x1b[2J" },
    { id: "qwen-large", max_model_len: 32768 },
  ];
  app.model.configure({ models });
  app.type(`${keys.up}\r`);
  await app.screen.waitFor(/qwen-large +32,768 tokens.*4 models at/s);
  app.type("QWEN");
  await app.screen.waitFor("3 of 4 models");
  app.model.play([says("Hello there.")]);
  app.type(`${keys.down}${keys.down}\r`);
  await app.screen.waitForGone("Set up a model");
  app.type("hi\r");
  await app.screen.waitFor("Hello there.");
  expect(await app.readFile("~/.icode/models/qwen-large.yaml")).toBe(
    `version: 1\nname: qwen-large\npreset: vllm\nmodel_id: qwen-large\nbase_url: ${app.model.url}/v1\nmax_context_tokens: 32768\n`,
  );
  expect(app.model.listings).toHaveLength(1);
  expect(app.model.listings[0]).not.toHaveProperty("authorization");
});

test("each server's way of describing a model is read", async () => {
  await using box = await sandbox({ model: false });
  const answers: Record<string, object> = {
    "/v1/models": {
      data: [
        {
          id: "routed",
          context_length: 64000,
          top_provider: { max_completion_tokens: 4096 },
          architecture: { input_modalities: ["text", "image"] },
        },
        { id: "models/gemini-3.5-flash", context_length: null },
        { id: "text-embedding-3" },
        { id: 7 },
        { id: "loaded:8b" },
      ],
    },
    "/api/ps": { models: [{ name: "loaded:8b", context_length: 4096 }] },
    "/v1/models?limit=1000": { data: [{ id: "claude-x", max_input_tokens: 200000, max_tokens: 64000 }] },
  };
  const server = createServer(({ url = "", headers }, response) => {
    response.writeHead(headers.authorization === "Bearer right" ? 200 : 401).end(JSON.stringify(answers[url]));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  box.defer(() => server.close().closeAllConnections());
  const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const list = (more: Partial<ModelDraft>) => {
    const draft = {
      provider: "openai",
      apiStyle: "chat_completions",
      modelId: "",
      baseUrl: `${baseUrl}/v1`,
      apiKey: "right",
      ...more,
    } as const;
    return listModels(previewDraft(box.env, draft), {
      env: box.env,
      secrets: new Secrets(),
      signal: new AbortController().signal,
    });
  };

  expect(await list({ preset: "ollama" })).toEqual([
    { modelId: "routed", contextTokens: 64000, outputTokens: 4096, vision: true },
    { modelId: "gemini-3.5-flash" },
    { modelId: "loaded:8b", contextTokens: 4096 },
  ]);
  expect(await list({ provider: "anthropic", baseUrl })).toEqual([{ modelId: "claude-x", contextTokens: 200000 }]);
  await expect(list({ apiKey: "wrong" })).rejects.toMatchObject({ code: "auth_failed" });
});
