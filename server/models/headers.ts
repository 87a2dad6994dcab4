import type { Secrets } from "../base/secrets.ts";
import type { Placeholders } from "../config/placeholders.ts";
import type { ModelProfile } from "../config/profile.ts";
import { ModelError } from "./model.ts";

const BETA = "anthropic-beta";

/** Says where a text with placeholders is from. */
export function ownerOf(profile: ModelProfile, key: string): string {
  return `${key} of the model profile "${profile.name}"`;
}

/** The key and the profile's headers, by lower-case name. `betas` are the flags that the body needs. */
export async function headersFor(
  profile: ModelProfile,
  { placeholders, secrets, signal }: { placeholders: Placeholders; secrets: Secrets; signal: AbortSignal },
  betas: readonly string[] = [],
): Promise<Record<string, string>> {
  const checked = (value: string, key: string): string => {
    if (/^[\t -~]*$/.test(value)) return value;
    const cause = `${ownerOf(profile, key)} holds a line break or a character that is not ASCII`;
    throw new ModelError("bad_header", `Nothing was sent: ${cause}. Enter it again.`);
  };
  const fill = async (text: string, key: string): Promise<string> =>
    checked(await placeholders.fill(text, ownerOf(profile, key), signal), key);
  const { quirks, chatOptions, keyCommand } = profile;
  const key = keyCommand
    ? checked(await placeholders.outputOf(keyCommand, ownerOf(profile, "apiKey"), signal), "apiKey")
    : await fill(profile.apiKey, "api_key");
  secrets.add(key);
  const all: Record<string, string> = key ? { authorization: `Bearer ${key}` } : {};
  if (key && quirks.keyHeader) all[quirks.keyHeader] = key;
  for (const [name, value] of Object.entries(profile.headers))
    all[name.toLowerCase()] = await fill(value, "http_headers");
  for (const [name, value] of Object.entries(chatOptions.headers)) all[name] = await fill(value, "chat_options");

  // Flags in `extra_headers` take the place of the user's other ones.
  const listed = BETA in chatOptions.headers ? "" : await fill(chatOptions.betas.join(), "chat_options");
  const flags = new Set(
    [...betas, listed, all[BETA]]
      .join()
      .split(/[\s,]+/)
      .filter(Boolean),
  );
  delete all[BETA];
  return flags.size ? { ...all, [BETA]: [...flags].join() } : all;
}
