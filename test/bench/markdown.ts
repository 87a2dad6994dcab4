import { random } from "./stats.ts";

export const END_MARKER = "STREAMEND7391";
const LENGTH = 20_000;
const WORDS = "the parser reads each token and builds a tree while the cache keeps results for later calls".split(" ");

/** The long reply: the same 20,000 characters every time. */
export function longMarkdown(): string {
  const next = random(1);
  const words = (count: number): string =>
    Array.from({ length: count }, () => WORDS[Math.floor(next() * WORDS.length)]).join(" ");
  const lines = (count: number, line: (i: number) => string): string =>
    Array.from({ length: count }, (_, i) => line(i)).join("\n");
  const section = (n: number): string =>
    [
      `## Section ${n}: ${words(3)}`,
      `${words(25)} **${words(2)}** ${words(15)} \`step${n}()\` ${words(15)}.`,
      lines(4, () => `- ${words(9)}`),
      `\`\`\`ts\n${lines(8, (i) => `export const value${i} = await load("${words(2)}", ${n * i}); // ${words(3)}`)}\n\`\`\``,
      lines(3, (i) => `${i + 1}. ${words(8)}`),
      `| Name | Count | Note |\n| --- | --- | --- |\n${lines(4, (i) => `| ${words(1)} | ${n + i} | ${words(5)} |`)}`,
    ].join("\n\n");

  const ending = `\n\n${END_MARKER}`;
  let text = "# Report\n\n";
  for (let n = 1; text.length < LENGTH - 1600; n++) text += `${section(n)}\n\n`;
  return (text + words(600)).slice(0, LENGTH - ending.length) + ending;
}
