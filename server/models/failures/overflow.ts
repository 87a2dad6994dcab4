// Each service has its own words for a prompt that does not fit.
const OVERFLOW = [
  /context[_ ](length|window)[_ ]exceeded|maximum (context|prompt) length|available context size/i,
  /(prompt|input) (is )?too long|prompt exceeds max|exceeded model token limit|range of input length/i,
  /(exceeds?|longer than|greater than) (the )?(model's )?context (window|limit|length|size)|context length is only/i,
  /input token count.{0,40}exceeds|input tokens exceed the configured limit|reduce the length of the messages/i,
  /maximum allowed input length|prompt token count of \d+ exceeds|but the configured context size/i,
];
const WINDOW = [
  /(?:maximum (?:context|prompt) length|context (?:length|window|size)|configured limit|allowed input length)(?: is| of)?(?: only)? \(?(\d[\d,]*)/i,
  /(?:too long|context limit)[^>]{0,60}> ?(\d[\d,]*)/i,
  /(?:tokens allowed \(|model token limit: ?|input length should be \[1, ?|\bn_ctx\W{1,3})(\d[\d,]*)/i,
  /(?:model with |prompt token count of \d+ exceeds the limit of )(\d[\d,]*)/i,
];
const OUTPUT_LIMIT = [
  /max_\w*tokens\W+(?:is|should be|must be)\W+(?:\[1, ?|less than or equal to\W+)(\d+)/i,
  /max_tokens: \d+ > (\d+), which is the maximum|supports at most (\d+) completion tokens/i,
];
// Anything less is some other number.
const MIN_TOKENS = 256;

export function isOverflow(said: string): boolean {
  return OVERFLOW.some((pattern) => pattern.test(said));
}

/** The size of the window, if the service's refusal names it. */
export function namedWindow(said: string): number | undefined {
  return WINDOW.map((pattern) => Number(pattern.exec(said)?.[1]?.replaceAll(",", ""))).find(
    (tokens) => tokens >= MIN_TOKENS,
  );
}

/** The most output that the model gives, if the service's refusal names it. */
export function namedOutputLimit(said: string): number | undefined {
  return OUTPUT_LIMIT.map((pattern) => Number(pattern.exec(said)?.slice(1).find(Boolean))).find(
    (tokens) => tokens >= MIN_TOKENS,
  );
}
