// Beside each rule is where it comes from: a file of the service's SDK, a page of its docs, or a public report that
// quotes its refusal. "Unchecked" marks a rule that was found in none of these.

export function must(holds: unknown, refusal: string): asserts holds {
  if (!holds) throw new Error(refusal);
}

/** `known` is a list of names, with spaces between them. */
export function onlyFields(value: object, known: string, where: string): void {
  for (const key of Object.keys(value)) must(` ${known} `.includes(` ${key} `), `${where}: unknown field "${key}".`);
}

/** openai/resources/shared.d.ts, FunctionDefinition.name. */
export function checkToolName(name: string): void {
  must(/^[\w-]{1,64}$/.test(name), `The tool name "${name}" does not match ^[a-zA-Z0-9_-]{1,64}$.`);
}

export function checkToolNames(names: string[]): void {
  names.forEach(checkToolName);
  // github.com/tailcallhq/forgecode/issues/892
  must(new Set(names).size === names.length, "Tool names must be unique.");
}

const magic: Record<string, RegExp> = {
  "image/png": /^\x89PNG/,
  "image/jpeg": /^\xff\xd8\xff/,
  "image/gif": /^GIF8/,
  "image/webp": /^RIFF....WEBP/s,
};

/** The types: @anthropic-ai/sdk/resources/messages/messages.d.ts, Base64ImageSource. */
export function checkImage(mediaType: string, base64: string, vision = true): void {
  must(vision, "This model does not support image input.");
  const start = Buffer.from(base64.slice(0, 16), "base64").toString("latin1");
  must(magic[mediaType]?.test(start), "Could not process image.");
}

export function checkImageUrl(url: string | null | undefined, vision?: boolean): void {
  const [head = "", mediaType = ""] = /^data:([\w/]+);base64,/.exec(url ?? "") ?? [];
  checkImage(mediaType, url?.slice(head.length) ?? "", vision);
}
