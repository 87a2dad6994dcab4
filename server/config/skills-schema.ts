import * as z from "zod";
import type { Wrong } from "./phrases.ts";
import { as, group, line, list, prose } from "./schema-parts.ts";
import { flag, whole } from "./setting-kinds.ts";

const skillName: z.ZodString = z
  .string("is missing" satisfies Wrong)
  .trim()
  .regex(
    /^(?=.{1,64}$)[a-z\d]+(-[a-z\d]+)*$/,
    "must be 1 to 64 lower-case letters and digits, with single hyphens between them" satisfies Wrong,
  );

const within = (most: number): z.ZodString =>
  z
    .string({
      error: ({ input }) => (input === undefined ? ("is missing" satisfies Wrong) : ("must be text" satisfies Wrong)),
    })
    .trim()
    .refine((text) => [...text].length <= most, `is longer than ${most} characters` satisfies Wrong);

const description = within(1024).min(1, "is missing" satisfies Wrong);

/** What is checked of a SKILL.md's frontmatter. Other agents have more fields, which are ignored. */
export const frontmatterSchema = z.object({ name: skillName, description, compatibility: within(500).optional() });

/** An agent's `skills`. */
export const skillsSchema = group({
  paths: list(line).default([]),
  auto_load_user_agents_skills: as(flag).default(true),
  auto_load_cwd_agents_skills: as(flag).default(true),
  script_timeout: as(whole(1, 86_400)).default(300),
  script_extensions: list(
    line.regex(/^\.?\w+$/, "must be the ending of a file's name, such as .py" satisfies Wrong),
  ).default([".py", ".sh", ".ps1", ".js", ".mjs"]),
  inline: list(
    group({
      name: skillName,
      description,
      instructions: prose.default(""),
      resources: list(
        group({
          name: z.string("is missing" satisfies Wrong).trim(),
          description: line.default(""),
          content: prose.default(""),
        }),
      ).default([]),
    }),
  ).default([]),
}).prefault({});

export type SkillSettings = z.output<typeof skillsSchema>;
