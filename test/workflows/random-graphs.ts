// Random workflows, described as plain data, and what each should come to by the rules in the manual.
import fc from "fast-check";
import type { Node, Scope, Value } from "../../server/workflows/api.d.ts";
import { WorkflowBuilder } from "../../server/workflows/graph/builder.ts";

interface Link {
  from: number;
  how: "always" | "when" | "switch";
  salt: number;
}
interface Spec {
  name: string;
  kind: "code" | "agent" | "loop";
  links: Link[];
  gather: "plain" | "join" | "combine";
  isOutput: boolean;
  body: Spec[];
  rounds: number;
  mustEnd: boolean;
}

const link = fc.record({
  from: fc.nat(20),
  how: fc.constantFrom("always", "always", "when", "switch"),
  salt: fc.nat(99),
});
const specs = (prefix: string, kinds: Spec["kind"][], body: fc.Arbitrary<Spec[]>, maxLength: number) =>
  fc
    .array(
      fc.record({
        kind: fc.constantFrom(...kinds),
        links: fc.array(link, { minLength: 1, maxLength: 3 }),
        gather: fc.constantFrom("plain", "plain", "plain", "join", "combine"),
        isOutput: fc.boolean(),
        body,
        rounds: fc.integer({ min: 1, max: 3 }),
        mustEnd: fc.constantFrom(false, false, false, true),
      }),
      { minLength: 1, maxLength, size: "max" },
    )
    .map((list) =>
      list.map((spec, index): Spec => {
        const name = `${prefix}${index}`;
        const links = spec.links.map((each) => ({
          ...each,
          from: each.from % index,
          how: spec.gather === "plain" ? each.how : "always",
        }));
        return {
          ...spec,
          name,
          links: index ? ([...new Map(links.map((each) => [each.from, each])).values()] as Link[]) : [],
          isOutput: spec.isOutput || index === list.length - 1,
          body: spec.body.map((inner) => ({ ...inner, name: name + inner.name })),
        };
      }),
    );
export const workflows = specs(
  "n",
  ["code", "code", "agent", "loop"],
  specs(".", ["code", "agent"], fc.constant([]), 4),
  12,
);

const hash = (given: unknown) =>
  [...JSON.stringify(given)].reduce((sum, char) => (sum * 31 + char.charCodeAt(0)) % 1_000_003, 7);
const holds = (salt: number) => (value: Value) => hash([salt, value]) % 3 > 0;
const ends = (value: Value) => hash(value) % 3 === 0;
const compute = (name: string, value: Value) => ({ text: `${name}:${hash(value)}`, data: [hash([name, value])] });
export const reply = (name: string, { text }: Value) => ({ text: `${name} read ${hash(text)}` });
const combine = (deliveries: unknown) => ({ text: `combined ${hash(deliveries)}` });
/** The targets of a node's switch. The last is its default. */
const switched = (list: Spec[], from: number) =>
  list.flatMap(({ links }, to) =>
    links.filter((each) => each.from === from && each.how === "switch").map(({ salt }) => ({ to, salt })),
  );

export function build(top: Spec[]) {
  const builder = new WorkflowBuilder("Random");
  function declare(scope: Scope, list: Spec[]): Node[] {
    const nodes = list.map(({ name, kind, body, rounds, mustEnd }) => {
      if (kind === "code") return scope.code(name, (value) => compute(name, value));
      if (kind === "agent") return scope.agent(name);
      return builder.loop(name, {
        ...{ until: ends, maxIterations: rounds, onExhausted: mustEnd ? "fail" : "continue" },
        body(inner) {
          const all = declare(inner, body);
          return [all[0], all.at(-1)];
        },
      });
    });
    list.forEach(({ links, gather }, to) => {
      if (gather !== "plain" && to)
        scope.join(
          links.map(({ from }) => nodes[from]),
          nodes[to],
          gather === "combine" ? { combine } : {},
        );
      else {
        for (const { from, how, salt } of links) {
          if (how !== "switch") scope.edge(nodes[from], nodes[to], how === "when" ? { when: holds(salt) } : {});
        }
      }
    });
    list.forEach((_, from) => {
      const cases = switched(list, from).map(({ to, salt }) => [holds(salt), nodes[to]] as const);
      if (cases.length) scope.switch(nodes[from], cases.slice(0, -1), cases.at(-1)[1]);
    });
    return nodes;
  }
  const nodes = declare(builder, top);
  builder.start(nodes[0]);
  for (const [index, { isOutput }] of top.entries()) if (isOutput) builder.output(nodes[index]);
  return builder.build();
}

/** One node after another, in the order written. `failures` are the loops that cannot give a value. */
export function evaluate(top: Spec[], text: string) {
  const failures: string[] = [];
  const ran: string[] = [];
  function pass(list: Spec[], first: Value, iteration: number) {
    const values: (Value | undefined)[] = [];
    for (const [index, spec] of list.entries()) {
      const isTaken = ({ from, how, salt }: Link) => {
        const [value, cases] = [values[from], switched(list, from)];
        if (!value || how !== "switch") return value && (how === "always" || holds(salt)(value));
        return cases.find((each) => each === cases.at(-1) || holds(each.salt)(value)).to === index;
      };
      // Switches are declared last, in the order of their sources.
      const inOrder = [
        ...spec.links.filter(({ how }) => how !== "switch"),
        ...spec.links.filter(({ how }) => how === "switch").sort((a, b) => a.from - b.from),
      ];
      const given = inOrder.filter(isTaken).map(({ from }) => ({
        nodeId: list[from].name,
        activationId: `${list[from].name}#${iteration}`,
        value: values[from],
      }));
      let input = index ? given[0]?.value : first;
      if (given.length && spec.gather === "combine") input = combine(given);
      else if (given.length > 1)
        input = { text: given.map(({ nodeId, value }) => `## ${nodeId}\n\n${value.text}`).join("\n\n") };
      values.push(input && outputOf(spec, input, iteration));
    }
    return values;
  }
  function outputOf({ name, kind, body, rounds, mustEnd }: Spec, input: Value, iteration: number) {
    if (kind !== "loop") {
      ran.push(`${name}#${iteration}`);
      return (kind === "code" ? compute : reply)(name, input);
    }
    let value = input;
    for (let round = 1; round <= rounds; round++) {
      value = pass(body, value, round).at(-1);
      if (!value || ends(value)) break;
    }
    if (!value || (mustEnd && !ends(value))) failures.push(`${name} ${value ? "loop_exhausted" : "loop_no_value"}`);
    return value;
  }
  const values = pass(top, { text }, 1);
  const outputs = top.flatMap(({ name, isOutput }, index) =>
    isOutput && values[index] ? [{ nodeId: name, activationId: `${name}#1`, value: values[index] }] : [],
  );
  return { outputs, failures, ran };
}
