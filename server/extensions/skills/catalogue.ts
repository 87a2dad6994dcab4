import type { Skill } from "./discover.ts";

// About 4,000 tokens, which every request pays for: some forty skills with descriptions of the usual length.
const MAX_LIST_CHARS = 16_000;
const MAX_NAMES_CHARS = 2000;
const MAX_MATCHES = 20;

const lineOf = ({ name, description }: Skill): string => `- ${name}: ${description.replace(/\s+/g, " ")}`;

/** For the system prompt. Too many to describe are only named, and too many to name are only counted. */
export function catalogueOf(skills: Skill[]): string {
  const use =
    "A skill holds instructions for one kind of task. If one fits, or the user names it as /name, load it first.";
  const list = skills.map(lineOf).join("\n");
  if (list.length <= MAX_LIST_CHARS) return `Skills\n${use}\n${list}`;
  const names = skills.map(({ name }) => name).join(", ");
  const search = `There are ${skills.length}. Before a task, search them: give load_skill a few keywords as the name.`;
  return `Skills\n${use} ${search}${names.length <= MAX_NAMES_CHARS ? `\n${names}` : ""}`;
}

/** The skills that have most of these words in their name or description. */
export function searchSkills(skills: Skill[], keywords: string): string {
  const words = keywords.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const scoreOf = ({ name, description }: Skill): number =>
    words.filter((word) => name.includes(word)).length * 2 +
    words.filter((word) => description.toLowerCase().includes(word)).length;
  return skills
    .map((skill) => ({ skill, score: scoreOf(skill) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, MAX_MATCHES)
    .map(({ skill }) => lineOf(skill))
    .join("\n");
}
