import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { marked, type Token } from "marked";
import { repository } from "../support/sandbox.ts";

export const source = (path: string) => readFileSync(join(repository, path), "utf8");
export const page = (name: string) => source(`docs/${name}.md`);

export const pageNames = readdirSync(join(repository, "docs"), { recursive: true, encoding: "utf8" }).flatMap(
  (file) => /^(.*)\.md$/.exec(file)?.[1] ?? [],
);

export function tokensOf(text: string): Token[] {
  const all: Token[] = [];
  marked.walkTokens(marked.lexer(text), (token) => void all.push(token));
  return all;
}

/** The text of each code block in that language. */
export const blocks = (name: string, language: string): string[] =>
  tokensOf(page(name)).flatMap((token) => (token.type === "code" && token.lang === language ? token.text : []));

/** The rows of the first table whose first column has that heading. Each cell is its spans of code. */
export function table(name: string, heading: string): string[][][] {
  const found = marked.lexer(page(name)).find((token) => token.type === "table" && token.header[0].text === heading);
  if (!found) throw new Error(`${name}.md has no table headed "${heading}".`);
  return found.rows.map((row) => row.map(({ text }) => [...text.matchAll(/`(.+?)`/g)].map(([, code]) => code)));
}

export const column = (name: string, heading: string, at = 0) => table(name, heading).flatMap((row) => row[at]);
