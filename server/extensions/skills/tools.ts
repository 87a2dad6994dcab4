import { statSync } from "node:fs";
import { join, posix } from "node:path";
import * as z from "zod";
import { IcodeError } from "../../base/problem.ts";
import { shellWord } from "../../base/quoting.ts";
import { ConfigFault, locate, readConfigText } from "../../config/config-file.ts";
import { systemString, wholeNumber } from "../../tools/arguments.ts";
import { counted } from "../../tools/cap.ts";
import { targetIn } from "../../tools/files/target.ts";
import { defineTool, harmless, type Outcome, type Plan, type Tool, type Workspace } from "../../tools/tool.ts";
import { catalogueOf, searchSkills } from "./catalogue.ts";
import { contentsOf } from "./contents.ts";
import type { Skill } from "./discover.ts";
import { mayUse } from "./trust.ts";

const MAX_LISTED_FILES = 100;

const within =
  (key: string) =>
  (input: Record<string, unknown>): string =>
    `${input.skill ?? ""}/${input[key] ?? ""}`;

/** What an agent with these skills is given. */
export function offerSkills(skills: Skill[]): { tools: Tool[]; instructions: string } {
  return { tools: skillTools(skills), instructions: catalogueOf(skills) };
}

function skillTools(skills: Skill[]): Tool[] {
  const named = (wanted: string): Skill | undefined =>
    skills.find(({ name }) => name === wanted.trim().toLowerCase().replace(/^\//, ""));
  function find(name: string): Skill {
    const skill = named(name);
    if (skill) return skill;
    throw new IcodeError("skill_not_found", `There is no skill "${name}". Give load_skill keywords to search for one.`);
  }
  return [
    defineTool({
      name: "load_skill",
      kind: "skill",
      description: "Get a skill's instructions and its files' names.",
      input: z.strictObject({ name: z.string() }),
      labelledBy: "name",
      plan(input, workspace): Plan {
        const matches = named(input.name) ? "" : searchSkills(skills, input.name);
        const text = matches
          ? `No skill has that name. These match it:\n${matches}`
          : instructionsOf(find(input.name), workspace);
        const view = { kind: "summary", summary: counted(text.split("\n").length, "line") } as const;
        return harmless(input.name, async () => ({ text, view, rest: "Read SKILL.md with read_skill_resource." }));
      },
    }),
    defineTool({
      name: "read_skill_resource",
      kind: "skill",
      description: "Read one of a skill's resources.",
      input: z.strictObject({ skill: z.string(), resource: z.string(), offset: wholeNumber(0).optional() }),
      labelledBy: within("resource"),
      plan: ({ skill, resource, offset = 0 }, workspace) => planResource(find(skill), resource, offset, workspace),
    }),
    defineTool({
      name: "run_skill_script",
      kind: "skill",
      description: "Run one of a skill's scripts in the working directory.",
      input: z.strictObject({ skill: z.string(), script: z.string(), args: z.array(systemString).optional() }),
      labelledBy: within("script"),
      plan: ({ skill, script, args = [] }, workspace) => planScript(find(skill), script, args, workspace),
    }),
  ];
}

function filesOf({ folder, resources = [] }: Skill, { agent }: Workspace): ReturnType<typeof contentsOf> {
  if (folder) return contentsOf(folder, agent.skills.script_extensions);
  return { resources: resources.map(({ name }) => name), scripts: [] };
}

function listed(names: string[]): string {
  const more = names.length - MAX_LISTED_FILES;
  return names.slice(0, MAX_LISTED_FILES).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

function instructionsOf(skill: Skill, workspace: Workspace): string {
  const { resources, scripts } = filesOf(skill, workspace);
  const others =
    skill.resources?.map(({ name, description }) => (description ? `${name} (${description})` : name)) ??
    resources.filter((name) => name.toLowerCase() !== "skill.md");
  const facts = [
    skill.folder && `Folder: ${skill.folder}`,
    skill.compatibility && `Needs: ${skill.compatibility}`,
    others.length && `Resources, for read_skill_resource: ${listed(others)}`,
    scripts.length && `Scripts, for run_skill_script: ${listed(scripts)}`,
  ];
  return [skill.body || skill.description, facts.filter(Boolean).join("\n")].join("\n\n").trim();
}

/** The listed name that is meant. A bare file name will do, if only one has it. */
function choose(skill: Skill, what: "resource" | "script", wanted: string, names: string[]): string {
  const tidy = posix.normalize(wanted.replaceAll("\\", "/").replace(`${skill.folder}/`, ""));
  const alike = names.filter((name) => `/${name.toLowerCase()}`.endsWith(`/${tidy.toLowerCase()}`));
  const found = names.find((name) => name === tidy || name === wanted) ?? (alike.length === 1 ? alike[0] : undefined);
  if (found) return found;
  const others = names.length ? `Use one of: ${listed(names)}.` : "It has none.";
  throw new IcodeError("not_found", `The skill ${skill.name} has no ${what} "${wanted}". ${others}`);
}

function planResource(skill: Skill, wanted: string, offset: number, workspace: Workspace): Plan {
  const name = choose(skill, "resource", wanted, filesOf(skill, workspace).resources);
  const target = skill.folder ? targetIn(skill.folder, name) : undefined;
  const run = async (): Promise<Outcome> => {
    const inline = skill.resources?.find((each) => each.name === name)?.content ?? "";
    const rest = workspace.secrets.mask(target ? readResource(target.real) : inline).slice(offset);
    const page = workspace.cap.head(rest);
    const more = page.length < rest.length ? `\n[There is more: call again with offset ${offset + page.length}.]` : "";
    return {
      text: page + more,
      view: { kind: "summary", summary: counted(page.trimEnd().split("\n").length, "line") },
    };
  };
  return {
    ...harmless(`${skill.name}/${name}`, run),
    findings: target ? workspace.policy.sensitive(target, "read") : [],
  };
}

function readResource(path: string): string {
  try {
    return readConfigText(path);
  } catch (error) {
    throw error instanceof ConfigFault ? new IcodeError("bad_skill", locate(path, error)) : error;
  }
}

function planScript(skill: Skill, wanted: string, args: string[], workspace: Workspace): Plan {
  const { agent, policy, secrets } = workspace;
  if (policy.shellFilter?.preset === "read_only") {
    throw new IcodeError("shell_filter", "Not run. This agent runs only commands that read, and a script may write.");
  }
  const name = choose(skill, "script", wanted, filesOf(skill, workspace).scripts);
  const { folder = "" } = skill;
  if (!mayUse(folder, workspace))
    throw new IcodeError("untrusted_project", "Not run. The project has changed, and the user must trust it again.");
  const path = join(folder, name);
  const { ino, ctimeMs } = statSync(path);
  return {
    findings: [
      { kind: "external", text: `${name} is a script of the skill ${skill.name}, and can do all that you can.` },
      ...args.flatMap((arg) => policy.sensitive(targetIn(workspace.cwd, arg), "read")),
    ],
    subject: () => ({ kind: "call", summary: secrets.mask([path, ...args].map(shellWord).join(" ")) }),
    basis: [ino, ctimeMs],
    writes: "anything",
    async run(hooks): Promise<Outcome> {
      const { runScript } = await import("./script.ts");
      return runScript({ path, args, folder, timeoutSeconds: agent.skills.script_timeout }, workspace, hooks);
    },
  };
}
