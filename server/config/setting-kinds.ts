import type { Expected } from "./phrases.ts";
import type { Shape } from "./shape.ts";

/** How a setting's value is read. `parse` gets text as typed, or a list, and gives undefined for a bad value. */
export interface Kind<Value> {
  /** Completes "Set it to …". */
  expected: Expected;
  shape: Shape;
  parse(value: unknown): Value | undefined;
}

function scalar<Value>(shape: Shape, expected: Expected, parse: (text: string) => Value | undefined): Kind<Value> {
  return { shape, expected, parse: (value) => (typeof value === "string" ? parse(value) : undefined) };
}

export const text: Kind<string> = scalar({ type: "text" }, "one line of text", (typed) => typed);

export const flag: Kind<boolean> = scalar({ type: "flag" }, "true or false", (typed) =>
  /^(1|true|yes|on)$/i.test(typed) ? true : /^(0|false|no|off)$/i.test(typed) ? false : undefined,
);

export function whole(least = 0, most = Number.MAX_SAFE_INTEGER): Kind<number> {
  const open: Expected = least ? `a whole number, ${least} or more` : "a whole number";
  const expected: Expected = most < Number.MAX_SAFE_INTEGER ? `a whole number from ${least} to ${most}` : open;
  return scalar({ type: "number" }, expected, (typed) => {
    const number = /^(\d+|\d{1,3}([,_]\d{3})+)$/.test(typed) ? Number(typed.replace(/\D/g, "")) : Number.NaN;
    return number >= least && number <= most ? number : undefined;
  });
}

export function oneOf<const Choice extends string>(...choices: Choice[]): Kind<Choice> {
  return scalar({ type: "choice", choices }, `one of ${choices.join(", ")}`, (typed) =>
    choices.find((choice) => choice.toLowerCase() === typed.toLowerCase()),
  );
}

/** Stands in a list of origins that could not be read. Nothing is fetched then, since the list was meant as a limit. */
export const UNREADABLE = "?";

/** With a dot at its end, a name is the same host. */
export function originOf(url: URL): string {
  return url.origin.replace(/\.+(?=(:\d+)?$)/, "");
}

/** Each is given back in its one spelling, so that origins can be compared exactly. A wildcard would match nothing. */
export const origins: Kind<string[]> = {
  shape: { type: "list", item: text.shape },
  expected: "a list of origins, such as [https://example.com], without wildcards",
  parse(value: unknown): string[] | undefined {
    const all = [value].flat().map((item) => URL.parse(String(item).trim()));
    const sound = all.flatMap((url) =>
      url && /^https?:[^*]+$/.test(url.origin) && url.href === `${url.origin}/` ? originOf(url) : [],
    );
    return sound.length === all.length ? sound : undefined;
  },
};
