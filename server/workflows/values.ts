import { MiB } from "../../shared/limits.ts";
import { isRecord } from "../base/json.ts";
import type { Value } from "./api.d.ts";
import { Failure } from "./failure.ts";

export const MAX_MESSAGE_BYTES: number = 16 * MiB;
const MAX_STRING_LENGTH = 4 * MiB;
const MAX_DEPTH = 64;
const MAX_VALUES = 200_000;

/** `whose` starts a sentence, as in `The value of "a"`. */
function tooLarge(whose: string, limit: string): Failure {
  const message = `${whose} is too large: the limit is ${limit}. Write it to a file and pass the path.`;
  return new Failure({ code: "value_too_large", message }, "none");
}

export function messageTooLarge(whose: string): Failure {
  return tooLarge(whose, `${MAX_MESSAGE_BYTES / MiB} MiB in all`);
}

/** What a node gave, as a value. Anything that JSON would change or lose is refused. */
export function toValue(given: unknown, whose: string): Value {
  const bad = (what: string): Failure => new Failure({ code: "bad_value", message: `${whose} ${what}.` }, "none");
  const value = typeof given === "string" ? { text: given } : given;
  if (!isRecord(value) || typeof value.text !== "string") throw bad("is not a string or { text, data }. Return one");
  const { text, data, ...rest } = value;
  const [stray] = Object.keys(rest);
  if (stray) throw bad(`has the key "${stray}". Put it inside data`);

  let [values, characters] = [0, 0];
  const check = (item: unknown, depth: number): void => {
    if (++values > MAX_VALUES + 1) throw tooLarge(whose, "200,000 values in data");
    if (typeof item === "string") {
      if (item.length > MAX_STRING_LENGTH) throw tooLarge(whose, "4,194,304 characters in a string");
      characters += item.length;
      if (characters > MAX_MESSAGE_BYTES) throw messageTooLarge(whose);
    } else if (Array.isArray(item) || (isRecord(item) && isPlain(item))) {
      if (depth === MAX_DEPTH) throw tooLarge(whose, `${MAX_DEPTH} levels of data, which may not hold itself`);
      const inner = Array.isArray(item) ? item : Object.values(item).filter((each) => each !== undefined);
      for (const each of inner) check(each, depth + 1);
    } else if (item !== null && typeof item !== "boolean" && !Number.isFinite(item)) {
      const name = typeof item === "number" || item === undefined ? item : `a ${Object(item).constructor?.name}`;
      throw bad(`has ${name} in its data, which must be JSON. Convert it`);
    }
  };
  check(text, 0);
  if (data === undefined) return { text };
  check(data, 0);
  return { text, data };
}

function isPlain(item: object): boolean {
  return [Object.prototype, null].includes(Object.getPrototypeOf(item));
}
