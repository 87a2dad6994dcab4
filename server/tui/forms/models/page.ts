import { modelFacts } from "../../../config/catalogue.ts";
import { presetIds, presets } from "../../../config/presets.ts";
import { normalUrl } from "../../../config/profile-schema.ts";
import { type Provider, providerIds, providers } from "../../../config/providers.ts";
import { models } from "../../words/models.ts";
import { action, type Choice } from "../controls.ts";
import { type Labels, labelOf } from "../field.ts";
import { type Form, hidden, type Page } from "../form.ts";
import type { Line } from "../line.ts";
import type { Sheet } from "../sheet.ts";

const KEYS = [
  ...["name", "#model", "provider", "api_style", "model_id", "base_url", "api_key"],
  ...["max_context_tokens", "max_output_tokens", "stream", "vision"],
  ...["#connection", "http_connect_timeout", "http_read_timeout", "verify_ssl", "bypass_proxy"],
  ...["#extra", "http_headers", "chat_options", "#advanced", ""],
];

type Service = Pick<Provider, "label" | "baseUrl"> &
  Partial<Pick<Provider, "keyVariable" | "defaultModel" | "formats">>;
const services: Record<string, Service | undefined> = { ...providers, ...presets };

/** A model profile's form. `browse` offers the server's models. */
export function modelPage(form: Form, sheet: Sheet, browse: () => void): Page {
  const { labels } = models;
  const chosen = form.text("preset") || form.text("provider") || "openai";
  const { label, baseUrl, keyVariable, defaultModel, formats } = services[chosen] ?? (providers.openai as Service);
  const address = form.text("base_url").trim();
  const isOwn = !address || normalUrl(address) === baseUrl;
  const facts = modelFacts(form.text("model_id").trim() || (defaultModel ?? ""));

  function choose(id: string): void {
    const isPreset = Object.hasOwn(presets, id);
    form.set("provider", isPreset || id === "openai" ? "" : id);
    form.set("preset", isPreset ? id : "");
    if (!services[id]?.formats?.includes("responses")) form.set("api_style", "");
    // The address changes with the provider, and one service's key must not go to another.
    if (address || !form.text("api_key")) return;
    form.set("api_key", "");
    sheet.say(models.keyCleared, "warning");
  }
  const choices = [...providerIds, ...presetIds].map(
    (value): Choice => ({
      ...{ value, label: (labels as Labels)[`provider=${value}`]?.[0] ?? services[value]?.label ?? value },
      detail: new URL(services[value]?.baseUrl ?? "").host,
    }),
  );
  const provider = (): Line[] => {
    const [title = "", about] = labels.provider;
    return [{ label: title, controls: [{ ...sheet.chooser("provider", title, choices, chosen, choose), about }] }];
  };
  const named = (key: string): string => `${label} ${labelOf(labels, key)}`;
  return {
    keys: KEYS,
    labels,
    looks: {
      ...{ version: hidden, id: hidden, preset: hidden },
      provider: { lines: provider },
      api_style: { when: () => formats?.includes("responses") || form.text("api_style") === "responses" },
      model_id: {
        label: named("model_id"),
        fallback: isOwn ? defaultModel : undefined,
        beside: () => [action("browse", models.list, browse, { about: models.aboutList })],
      },
      base_url: { label: named("base_url"), fallback: baseUrl },
      api_key: { label: named("api_key"), fallback: isOwn && keyVariable ? `{{${keyVariable}}}` : models.noKey },
      max_context_tokens: { fallback: String(facts.contextTokens ?? models.unknownWindow) },
      max_output_tokens: { fallback: String(facts.outputTokens) },
      http_headers: { isPart: true },
      chat_options: { isPart: true },
      vision: { fallback: String(facts.vision) },
      thinking_block_binding: { when: () => chosen === "anthropic" },
      auto_interleaved_thinking: { when: () => chosen === "anthropic" },
    },
  };
}
