// What a workflow imports as `icode/workflows`. Its methods are described in api.d.ts.
import type * as Api from "../api.d.ts";
import { findFlaw } from "./checks.ts";
import { type Built, Draft, GraphError } from "./draft.ts";
import type { NodeOf } from "./graph.ts";
import { aCount, aFunction, insist, onlyKeys, triesOf } from "./options.ts";

const CODE = { timeoutSeconds: 300, maxAttempts: 1 };
const AGENT = { timeoutSeconds: null, maxAttempts: 3 };

class Scope implements Api.Scope {
  readonly #draft: Draft;
  readonly #loop: string | undefined;

  constructor(draft: Draft, loop?: string) {
    [this.#draft, this.#loop] = [draft, loop];
  }

  code(name: string, run: (value: never, context: Api.Context) => unknown, options: Api.NodeOptions = {}): Api.Node {
    onlyKeys(options, ["timeout", "retry"], `"${name}"`);
    const node = this.#draft.add({ id: name, loop: this.#loop, kind: "code", ...triesOf(name, options, CODE) });
    this.#draft.functions.code.set(name, aFunction(run, `the code of "${name}"`) as () => unknown);
    return node;
  }

  agent(name: string, options: Api.AgentOptions = {}): Api.Node {
    onlyKeys(options, ["profile", "model", "instructionsSuffix", "timeout", "retry"], `"${name}"`);
    const { timeout, retry, ...texts } = options;
    for (const [key, text] of Object.entries(texts)) {
      insist(text === undefined || typeof text === "string", `the ${key} of "${name}"`, "a string");
    }
    return this.#draft.add({ id: name, loop: this.#loop, kind: "agent", ...texts, ...triesOf(name, options, AGENT) });
  }

  edge<Data>(from: Api.Node, to: Api.Node, options: { when?: Api.Condition<Data> } = {}): void {
    const draft = this.#draft;
    onlyKeys(options, ["when"], "an edge");
    const when = "when" in options ? (aFunction(options.when, "an edge's condition") as Api.Condition) : undefined;
    draft.connect(draft.find(from, "edge"), draft.find(to, "edge"), when ? "when" : "always", when);
  }

  chain(...nodes: Api.Node[]): void {
    const found = nodes.map((node) => this.#draft.find(node, "chain"));
    for (const [index, to] of found.entries()) {
      const from = found[index - 1];
      if (from) this.#draft.connect(from, to, "always");
    }
  }

  switch<Data>(
    from: Api.Node,
    cases: readonly (readonly [Api.Condition<Data>, Api.Node])[],
    otherwise: Api.Node,
  ): void {
    const draft = this.#draft;
    const source = draft.find(from, "switch");
    const owner = `the switch of "${source.id}"`;
    if (draft.switches.has(source.id))
      throw new GraphError("duplicate_switch", `"${source.id}" has two switches. Put their cases into one.`);
    insist(Array.isArray(cases) && cases.every(Array.isArray), `the cases of ${owner}`, "a list of [condition, node]");
    insist(otherwise !== undefined, `the default of ${owner}`, "a node");
    draft.switches.add(source.id);
    for (const [condition, to] of cases) {
      draft.connect(
        source,
        draft.find(to, "switch"),
        "case",
        aFunction(condition, `a case of ${owner}`) as Api.Condition,
      );
    }
    draft.connect(source, draft.find(otherwise, "switch"), "default");
  }

  join(sources: readonly Api.Node[], to: Api.Node, options: { combine?(deliveries: never): unknown } = {}): Api.Node {
    const draft = this.#draft;
    const target = draft.find(to, "join");
    const id = `join:${target.id}`;
    onlyKeys(options, ["combine"], `"${id}"`);
    insist(Array.isArray(sources) && sources.length > 0, `the sources of "${id}"`, "a list of nodes");
    const { combine } = options;
    const join: NodeOf<"join"> = { id, loop: target.loop, kind: "join", combines: combine !== undefined };
    const node = draft.add(join);
    if (join.combines) draft.functions.combines.set(id, aFunction(combine, `the combine of "${id}"`) as () => unknown);
    for (const source of sources) draft.connect(draft.find(source, "join"), join, "always");
    draft.connect(join, target, "always");
    return node;
  }
}

export class WorkflowBuilder extends Scope implements Api.WorkflowBuilder {
  readonly #draft: Draft;
  readonly #about: { title: string; description: string };
  readonly #outputs = new Set<string>();
  #start: string | undefined;
  #openLoop: string | undefined;

  constructor(title: string, options: { description?: string } = {}) {
    const draft = new Draft();
    super(draft);
    onlyKeys(options, ["description"], "a workflow");
    const { description = "" } = options;
    insist(typeof title === "string" && title.trim() !== "", "the workflow's title", "some text");
    insist(typeof description === "string", "the workflow's description", "a string");
    [this.#draft, this.#about] = [draft, { title, description }];
  }

  loop<Data>(name: string, options: Api.LoopOptions<Data>): Api.Node {
    const draft = this.#draft;
    if (this.#openLoop !== undefined)
      throw new GraphError("nested_loop", `Loops do not nest. Move "${name}" out of "${this.#openLoop}".`);
    onlyKeys(options, ["body", "until", "maxIterations", "onExhausted"], `"${name}"`);
    const { body, until, onExhausted = "continue" } = options;
    const maxIterations = aCount(options.maxIterations, `maxIterations of "${name}"`);
    insist(["continue", "fail"].includes(onExhausted), `onExhausted of "${name}"`, '"continue" or "fail"');
    const loop: NodeOf<"loop"> = { id: name, kind: "loop", entry: "", exit: "", maxIterations, onExhausted };
    const node = draft.add(loop);
    draft.functions.untils.set(name, aFunction(until, `the until of "${name}"`) as Api.Condition);

    this.#openLoop = name;
    const ends = aFunction(body, `the body of "${name}"`)(new Scope(draft, name));
    this.#openLoop = undefined;
    const areOwn =
      Array.isArray(ends) && ends.length === 2 && ends.every((end) => draft.nodes.get(end?.id)?.loop === name);
    insist(areOwn, `the result of the body of "${name}"`, "[entry, exit], both declared on its scope,");
    [loop.entry, loop.exit] = [ends[0].id, ends[1].id];
    return node;
  }

  start(node: Api.Node): void {
    if (this.#start !== undefined)
      throw new GraphError("duplicate_start", `The workflow starts at "${this.#start}" already. Call start() once.`);
    this.#start = this.#outer(node, "start");
  }

  output(node: Api.Node): void {
    this.#outputs.add(this.#outer(node, "output"));
  }

  build(): Built {
    const { nodes, edges, sites, functions } = this.#draft;
    const [start, outputs] = [this.#start, [...this.#outputs]];
    if (start === undefined) throw new GraphError("no_start", "The workflow has no start. Call start(node).");
    if (!outputs.length) throw new GraphError("no_output", "The workflow has no output. Call output(node).");
    const graph = { ...this.#about, nodes: [...nodes.values()], edges: [...edges.values()], start, outputs };
    const flaw = findFlaw(graph);
    if (flaw) throw new GraphError(flaw.code, flaw.message, sites.get(flaw.node));
    return { title: graph.title, graph, ...functions };
  }

  #outer(node: Api.Node, method: string): string {
    const { id, loop } = this.#draft.find(node, method);
    if (loop === undefined) return id;
    throw new GraphError("loop_boundary", `"${id}" is inside the loop "${loop}". Give ${method}() the loop itself.`);
  }
}
