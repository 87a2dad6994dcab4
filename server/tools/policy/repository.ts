import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { type Env, userHome } from "../../base/home.ts";
import { attempt } from "../../base/problem.ts";
import { locate } from "../files/target.ts";

/** The top of the git work tree that holds `path`. */
export function repositoryRoot(path: string): string | undefined {
  for (let folder = path; ; folder = dirname(folder)) {
    if (existsSync(join(gitFolder(folder), "HEAD"))) return folder;
    if (dirname(folder) === folder) return undefined;
  }
}

/** Linked work trees share the main one's. */
export function configOf(root: string): string {
  const own = gitFolder(root);
  return resolve(own, textOf(join(own, "commondir")).trim(), "config");
}

/** The text of every configuration file that applies to this repository. Starting git to ask would cost more. */
function configTexts(root: string, env: Env): string[] {
  // The set grows while it is walked, and holds each included file once.
  const pending = new Set([
    configOf(root),
    join(gitFolder(root), "config.worktree"),
    env.GIT_CONFIG_GLOBAL ?? join(userHome(env), ".gitconfig"),
    join(env.XDG_CONFIG_HOME || join(userHome(env), ".config"), "git", "config"),
    "/etc/gitconfig",
  ]);
  const texts: string[] = [];
  for (const config of pending) {
    const text = textOf(config);
    texts.push(text);
    for (const path of valuesOf("path", text)) pending.add(locate(path, { cwd: dirname(config), env }).real);
  }
  return texts;
}

function valuesOf(key: string, config: string): string[] {
  const assignment = new RegExp(String.raw`\b${key}[ \t]*=[ \t]*"?([^"#;\r\n]+)`, "gi");
  return [...config.matchAll(assignment)].map(([, value = ""]) => value.trim());
}

/** Every folder that `core.hooksPath` names for this repository. */
export function hookFolders(root: string, env: Env): string[] {
  return valuesOf("hookspath", configTexts(root, env).join("\n")).map((path) => locate(path, { cwd: root, env }).real);
}

/** The user's own files count too: `insteadOf` puts their tokens into a remote's address. */
export function configHoldsCredential(root: string, env: Env): boolean {
  return configTexts(root, env).some((text) => /https?:\/\/[^/\s]+@|extraheader/i.test(text));
}

/** Most hold only remotes and branches, and every recursive search from a project's top passes through one. */
export function isHarmlessGitConfig(path: string): boolean {
  return (
    /\/\.git\/(.+\/)?config$/.test(path) &&
    !/https?:\/\/[^/\s]+@|:[^/\s]+@|header|token|pass|secret/i.test(textOf(path))
  );
}

/** In a linked work tree or a submodule, `.git` is a file that points to the folder. */
function gitFolder(root: string): string {
  const pointer = /^gitdir: (.+)/.exec(textOf(join(root, ".git")));
  return resolve(root, pointer?.[1] ?? ".git");
}

function textOf(path: string): string {
  return attempt(() => (statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path, "utf8") : "")) ?? "";
}
