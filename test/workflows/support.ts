import type { Sandbox } from "../support/sandbox.ts";

/** A workflow whose nodes run in a row, and are all outputs. The first is declared on line 3, and each takes a line. */
export function inARow(...nodes: string[]): string {
  return `import { WorkflowBuilder } from "icode/workflows"; import * as fs from "node:fs";
const w = new WorkflowBuilder("In a row"); const nodes = [
${nodes.map((node) => `w.${node},`).join("\n")}
];
w.chain(...nodes); w.start(nodes[0]); for (const node of nodes) w.output(node);
export const workflow = w.build();
`;
}

export const fileOf = (id: string) => `.icode/workflows/${id}.ts`;

export async function runJson(box: Sandbox, ...args: string[]) {
  const { code, stdout, stderr } = await box.run(["workflow", ...args, "--json"]);
  const result = JSON.parse(stdout || stderr);
  return { ...result, exit: code, texts: result.outputs?.map(({ text }) => text) };
}
