import type { Condition, Context, Value } from "../api.d.ts";
import type { Built } from "../graph/draft.ts";
import { GraphIndex } from "../graph/graph.ts";
import { toValue } from "../values.ts";
import type { Call } from "./messages.ts";

/** Calls a workflow's functions, and checks what they give. */
export class Functions {
  readonly #built: Built;
  readonly #index: GraphIndex;

  constructor(built: Built) {
    [this.#built, this.#index] = [built, new GraphIndex(built.graph)];
  }

  /** Only code may give a promise. */
  call(call: Call, context: Context): unknown {
    const { code, combines, untils } = this.#built;
    const { node } = call;
    const check = (given: unknown): Value => toValue(given, `The value of "${node}"`);
    switch (call.what) {
      case "code": {
        const given = code.get(node)?.(call.value, context);
        return isPromise(given) ? Promise.resolve(given).then(check) : check(given);
      }
      case "combine":
        return check(atOnce(combines.get(node)?.(call.deliveries)));
      case "until":
        return holds(untils.get(node), call.value);
      case "route":
        return this.#route(node, call.value);
    }
  }

  #route(node: string, value: Value): string[] {
    let isSwitched = false;
    const taken = this.#index.outOf(node).filter((edge) => {
      const condition = this.#built.conditions.get(edge);
      if (edge.kind === "always") return true;
      if (edge.kind === "when") return holds(condition, value);
      if (isSwitched) return false;
      isSwitched = edge.kind === "default" || holds(condition, value);
      return isSwitched;
    });
    return taken.map(({ to }) => to);
  }
}

/** Each condition has a copy, so that none can sway another. */
function holds(condition: Condition | undefined, { text, data }: Value): boolean {
  return Boolean(atOnce(condition?.(data === undefined ? { text } : { text, data: structuredClone(data) })));
}

function atOnce(given: unknown): unknown {
  if (!isPromise(given)) return given;
  given.then(undefined, () => {});
  throw new Error("It returned a promise, but may not be async. Do the waiting in a code node.");
}

function isPromise(given: unknown): given is PromiseLike<unknown> {
  return typeof (given as PromiseLike<unknown> | undefined)?.then === "function";
}
