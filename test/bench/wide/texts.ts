// Text of awkward shapes. Each maker gives about `chars` characters.

export function lines(count: number, line: (index: number) => string, between = "\n"): string {
  return Array.from({ length: count }, (_, index) => line(index)).join(between);
}

export function filled(chars: number, piece: (index: number) => string): string {
  let text = "";
  for (let index = 0; text.length < chars; index++) text += piece(index);
  return text;
}

export const codeLine = (i: number): string =>
  `  const item${i} = await fetchItem<Row>(\`/rows/\${id}\`, { retries: ${i % 7}, label: "row ${i}" }); // try again`;
export const code = (chars: number): string => filled(chars, (i) => `${codeLine(i)}\n`);
export const prose = (chars: number): string =>
  filled(chars, (i) => `Sentence ${i} says a little more about the harbour. `);
export const chinese = (chars: number): string =>
  filled(chars, (i) => `第${i}段：港口的船只在清晨出发，「货物」随后到达。`);
export const emoji = (chars: number): string => filled(chars, (i) => `👩‍👩‍👧 family ${i} 🇯🇵 नमस्ते 👍🏽 é́ `);
export const unbroken = (chars: number): string => filled(chars, (i) => `{"k${i}":[${i},"aGFyYm91cg=="]},`);

const fenced = (language: string, body: string): string => `\`\`\`${language}\n${body}\n\`\`\`\n\n`;
const table = (columns: number, chars: number): string => {
  const row = (cell: (column: number) => string) => `| ${lines(columns, cell, " | ")} |\n`;
  return row((x) => `Head ${x}`) + row(() => "---") + filled(chars, (y) => row((x) => `**${y}** \`c${x}\` 值`));
};
export const flowchart = (nodes: number): string =>
  fenced(
    "mermaid",
    `graph LR\n${lines(nodes, (i) => `  n${i >> 1}[Step ${i >> 1}] --> n${i + 1}\n  n${i} --> n${i + 2}`)}`,
  );

export const shapes: Record<string, (chars: number) => string> = {
  "one line": prose,
  "one word": unbroken,
  code: (chars) => fenced("ts", `function main() {\n${code(chars)}}`),
  "long table": (chars) => table(5, chars),
  "wide table": (chars) => table(60, chars),
  nesting: (chars) =>
    filled(chars, (i) => `${"> ".repeat(i % 3)}${"  ".repeat(i % 40)}- *a **b [c](https://e.test/${i})** d*\n`),
  "open marks": (chars) => filled(chars, (i) => `[*a _b \`c $d <e ${i} `),
  Chinese: chinese,
  emoji,
  formulas: (chars) =>
    filled(chars, (i) => `So $x_{${i}}^2$ gives\n\n$$\\sum_{k=0}^{${i}} \\frac{a_k}{\\sqrt{1+k^2}}$$\n\n`),
  diagrams: (chars) => filled(chars, (i) => flowchart(4 + (i % 5))),
  "one diagram": (chars) => flowchart(chars / 1500),
};
