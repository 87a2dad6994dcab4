import * as z from "zod";
import { isHeaderName } from "./chat-options.ts";
import type { Wrong } from "./phrases.ts";
import { presetIds } from "./presets.ts";
import { providerIds, providers } from "./providers.ts";

const PROFILE_VERSION = 1;
// A timer cannot run for longer than 24 days.
const MAX_SECONDS = 1_000_000;

// Each message completes "KEY …". None repeats the value, which may be a key on the wrong line.
const text = z.string({
  error: ({ input }) =>
    input === undefined ? ("is missing. Add it" satisfies Wrong) : ("must be text" satisfies Wrong),
});
const flag = z.stringbool({ error: "must be true or false" satisfies Wrong });
const numeric = (pattern: RegExp, max: number, error: Wrong): z.ZodType<number> =>
  z
    .string(error)
    .refine((typed) => pattern.test(typed) && Number(typed) > 0 && Number(typed) <= max, error)
    .transform(Number)
    .meta({ shape: { type: "number" } });
const tokens = numeric(/^\d+$/, Number.MAX_SAFE_INTEGER, "must be a whole number above 0, such as 128000");
const seconds = numeric(/^[\d.]+$/, MAX_SECONDS, `must be a number of seconds above 0, up to ${MAX_SECONDS}`);
const oneOf = <const Value extends string>(values: readonly Value[]): z.ZodType<Value> =>
  text.toLowerCase().pipe(z.enum(values, `must be one of ${values.join(", ")}` satisfies Wrong));

const map = <Value>(value: z.ZodType<Value>): z.ZodType<Record<string, Value>> =>
  z.preprocess(
    (input) => {
      try {
        return typeof input === "string" ? JSON.parse(input) : input;
      } catch {
        return input;
      }
    },
    z.record(z.string(), value, "must be a YAML map, or a string that holds a JSON object" satisfies Wrong),
  );

/** An address in the one spelling by which addresses are compared, or undefined if `typed` is not one. */
export function normalUrl(typed = ""): string | undefined {
  if (!/^\s*https?:\/\//i.test(typed) || typed.includes("{{") || !URL.canParse(typed)) return undefined;
  const { origin, pathname, search, username, password } = new URL(typed);
  return username || password ? undefined : origin + pathname.replace(/\/+$/, "") + search;
}

const fields = z.object({
  version: z
    .literal(
      String(PROFILE_VERSION),
      `must be ${PROFILE_VERSION}. If a newer icode wrote this file, update icode` satisfies Wrong,
    )
    .optional(),
  name: text,
  id: text.optional(),
  provider: oneOf(providerIds).default("openai"),
  preset: oneOf(presetIds).optional(),
  api_style: oneOf(["chat_completions", "responses"]).default("chat_completions"),
  model_id: text.optional(),
  base_url: text
    .refine(normalUrl, "must be a plain http:// or https:// address, such as http://localhost:11434/v1" satisfies Wrong)
    .transform((typed) => normalUrl(typed))
    .optional(),
  api_key: text.optional(),
  max_context_tokens: tokens.optional(),
  max_output_tokens: tokens.optional(),
  http_connect_timeout: seconds.default(10),
  http_read_timeout: seconds.default(300),
  verify_ssl: flag.default(true),
  bypass_proxy: flag.default(false),
  stream: flag.default(true),
  stream_requires_finish_reason: flag.default(false),
  thinking_block_binding: oneOf(["auto", "drop_block", "error", "off"]).default("auto"),
  auto_interleaved_thinking: flag.default(true),
  vision: flag.optional(),
  http_headers: map(z.union([z.string(), z.number(), z.boolean()], "must be text" satisfies Wrong).transform(String))
    .refine(
      (headers) => Object.keys(headers).every(isHeaderName),
      "has a name that is not valid in HTTP" satisfies Wrong,
    )
    .default({}),
  chat_options: map(z.unknown()).default({}),
});

export const profileKeys: readonly string[] = Object.keys(fields.shape);

/** A model profile's file, with every scalar as text. */
export const profileSchema = fields
  .refine(
    ({ provider, api_style }) => api_style === "chat_completions" || providers[provider].formats.includes(api_style),
    { path: ["api_style"], error: "is not offered by this provider. Remove the line" satisfies Wrong },
  )
  .refine(({ provider, preset }) => !preset || provider === "openai", {
    path: ["preset"],
    error: "takes the place of provider. Remove one of them" satisfies Wrong,
  });
export type ProfileFields = z.infer<typeof profileSchema>;
